import { ARGUMENT_KEYS } from "../../../registry/index.js";
import { type Dialect, type Found, isLabel, NAME_KEYS, type Reading, stuck } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { takeKeyElements } from "../key-elements.js";
import { objectText } from "../list.js";
import { endsCalls, mayNameCalls, opensCalls } from "../tag-kinds.js";
import { closes, endsHere, nextTag, opens, skipElement, type Tag, type TagTest, tagFollows, takeTag } from "../tags.js";
import { type Markup, type Member, takeCallCloser, takeParameters, xmlArguments } from "../xml-parameters.js";
import { typedValue } from "../xml-value.js";

const PARAMETERS = ["parameter", "param", "argument", "arg"];
const ARGUMENT_ELEMENTS = [...ARGUMENT_KEYS, "json"];

const isNameOnly: TagTest = (tag) => tag.label === "" && tag.attributes.size === 0;
const opensCall: TagTest = (tag) => !tag.closing && tag.label !== "" && (mayNameCalls(tag) || opensCalls(tag));
const opensParameter: TagTest = (tag) => opens(...PARAMETERS)(tag) && tag.label !== "";

const markupUntil = (closesCall: TagTest): Markup => ({
  parameter(cursor) {
    const tag = nextTag(cursor, opensParameter);
    // Any other attribute may hold a value.
    if (!tag || tag.empty || [...tag.attributes.keys()].some((key) => key !== "string" && key !== "type"))
      return undefined;
    const flag = tag.attributes.get("string");
    const type = tag.form === "token" ? tag.attributes.get("type") : undefined;
    const isText = flag ? flag === "true" : type ? type === "string" : undefined;
    return { key: tag.label, isText, padded: tag.assigned, mayBeCdata: !tag.assigned && isText === undefined };
  },
  opensParameter,
  closesValue: closes(...PARAMETERS),
  opensCall,
  closesCall,
});

/** The arguments among a call's attributes. Undefined if one is neither a field nor a label, or may be escaped. */
function attributeMembers({ toolset }: Reading, tag: Tag): Member[] | undefined {
  const tool = toolset.find(tag.label);
  const isField = (key: string) => tool?.fields().declared.has(key) === true;
  // Kimi K3 numbers every call, whatever its fields.
  const sent = [...tag.attributes].filter(
    ([key, text]) => !isLabel([key, text]) || (tag.form !== "token" && isField(key)),
  );
  if (sent.some(([key, text]) => !isField(key) || text === "" || text.includes("&"))) return undefined;
  return sent.map(([key, text]) => [key, typedValue(tool, key, text, false)]);
}

/** Reads what follows a tool's name: JSON, parameter elements or elements named after the keys, perhaps in a wrapper. */
function callBody(reading: Reading, name: string, closesCall: TagTest, given: Member[] | undefined): Found {
  const { cursor, toolset } = reading;
  const declared = toolset.find(name)?.fields().declared;
  const wrapper = nextTag(cursor, (tag) => opens(...ARGUMENT_ELEMENTS)(tag) && !declared?.has(tag.written));
  const closesBody = wrapper ? closes(wrapper.name) : closesCall;
  cursor.space();
  const start = cursor.at;
  let found: Found;
  if (cursor.peek() === "{" || cursor.peek() === "`") {
    found = jsonArguments(cursor, name, closesBody);
    if (found.fault || given?.length !== 0 || !(takeCallCloser(cursor, closesBody) || endsHere(cursor))) {
      skipElement(cursor, opensCall, closesBody);
      found = { name, text: cursor.since(start), fault: found.fault ?? "malformed" };
      takeCallCloser(cursor, closesBody);
    }
  } else {
    const markup = markupUntil(closesBody);
    found = xmlArguments(reading, name, markup, (tool) => {
      const members = tagFollows(cursor, opensParameter)
        ? takeParameters(cursor, tool, markup)
        : takeKeyElements(cursor, tool);
      return given && members && [...given, ...members];
    });
  }
  if (!wrapper || takeCallCloser(cursor, closesCall) || found.fault) return found;
  return stuck(cursor, name, start);
}

/**
 * An element that names the tool: Qwen's `<function=NAME>`, the `<invoke name="NAME">` of MiniMax and DeepSeek's DSML,
 * MiniCPM's `<function name="NAME">` and Kimi K3's `call tool="NAME"`.
 */
export const xmlCall: Dialect = (reading) => {
  const { cursor, toolset, bare } = reading;
  const start = cursor.at;
  const tag = takeTag(cursor, opensCall);
  if (!tag) return undefined;
  const name = tag.label;
  // Other XML has `<function name="x">` and `<tool name="x">` too.
  const isVendors = tag.assigned || tag.form === "token" || tag.name === "invoke" || opensCalls(tag);
  if (bare && !isVendors && !toolset.find(name)) return undefined;
  const given = attributeMembers(reading, tag);
  if (tag.empty) {
    // `<tool name="x"/>` may be an entry in a list of tools.
    if (bare && !isVendors && given?.length === 0) return undefined;
    const text = given && objectText(given);
    return [text === undefined ? { name, text: cursor.since(start), fault: "malformed" } : { name, text }];
  }
  cursor.space();
  if (!/^[{<\]`]?$/.test(cursor.peek())) return undefined;
  // Models close one vendor's call with another's tag.
  const found = callBody(reading, name, closes(tag.name, "function", "invoke"), given);
  return bare && !isVendors && tag.name !== "function" && found.text === "{}" ? undefined : [found];
};

/** `<name>NAME</name>` or `<function>NAME</function>`, and then the arguments. */
export const nameElement: Dialect = (reading) => {
  const { cursor, toolset, bare } = reading;
  const invoke = takeTag(cursor, (next) => opens("invoke")(next) && isNameOnly(next));
  const tag = nextTag(cursor, (next) => opens(...NAME_KEYS)(next) && isNameOnly(next));
  if (!tag) return undefined;
  cursor.space();
  const name = cursor.name();
  if (name === "" || (bare && !toolset.find(name)) || !nextTag(cursor, closes(tag.name))) return undefined;
  cursor.space();
  if (!invoke && cursor.peek() === "{") return [jsonArguments(cursor, name)];
  const found = callBody(reading, name, invoke ? closes("invoke") : endsCalls, []);
  return bare && found.fault ? undefined : [found];
};

/** `<NAME>` and its arguments, in an element named after the tool. */
export const toolElement: Dialect = (reading) => {
  const { cursor, toolset, bare } = reading;
  const tag = takeTag(cursor, (next) => !next.closing && !next.empty && isNameOnly(next));
  if (tag?.form !== "element" || toolset.find(tag.written)?.name !== tag.written) return undefined;
  cursor.space();
  if (!/[{<]/.test(cursor.peek())) return undefined;
  const found = callBody(reading, tag.written, closes(tag.name), []);
  return bare && found.fault ? undefined : [found];
};
