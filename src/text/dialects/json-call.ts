import { isRecord } from "../../../registry/index.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import { type Dialect, type Found, NO_NAME, type Reading, stuck } from "../dialect.js";
import { oneOrList } from "../list.js";

const NAME_KEYS = ["name", "tool_name", "tool", "function", "function_name", "recipient_name", "action"];
const ARGUMENT_KEYS = ["arguments", "parameters", "args", "params", "input", "tool_input", "action_input"];
const WRAPPER_KEYS = ["tool_calls", "tool_call", "function_call", "function", "tool_uses"];
const LABEL_KEYS = ["id", "type", "index", "call_id", "tool_call_id"];
const FIRST_KEYS = new Set([...NAME_KEYS, ...ARGUMENT_KEYS, ...WRAPPER_KEYS, ...LABEL_KEYS]);
const CALL_TYPE = /^(function|tool)(_call|_use)?$/;

const QUOTE = /["']?/y;
const WRITTEN_NAME = new RegExp(`\\b(?:${NAME_KEYS.join("|")})["']?\\s*:\\s*["']([^"'\\n]{1,200})["']`, "g");
const WRITTEN_ARGUMENTS = new RegExp(`\\b(?:${ARGUMENT_KEYS.join("|")})["']?\\s*:`);

const argumentText = (value: unknown) => (typeof value === "string" ? value : writeExact(value ?? {}));

function callIn(object: Record<string, unknown>, { toolset, bare }: Reading): Found | undefined {
  const nameKey = NAME_KEYS.find((key) => typeof object[key] === "string");
  if (nameKey === undefined) return undefined;
  const name = String(object[nameKey]);
  const members = Object.entries(object).filter(([key]) => key !== nameKey);
  const argumentKey = ARGUMENT_KEYS.find((key) => Object.hasOwn(object, key));
  const others = members.filter(([key]) => key !== argumentKey && !LABEL_KEYS.includes(key));
  if (argumentKey !== undefined && others.length === 0) {
    const value = object[argumentKey];
    // `{"name": "run", "args": ["-l"]}` may be a flat call to a tool with a field of that name.
    const isField =
      !isRecord(value) && argumentKey !== "arguments" && toolset.find(name)?.fields().declared.has(argumentKey);
    if (!isField) return { name, text: argumentText(value) };
  }
  // With no envelope, an object with other keys is data or a tool's definition.
  if (bare) return undefined;
  // Fields written beside the name or beside the arguments all go to the judge, which merges or bounces them.
  const isLabel = ([key, value]: [string, unknown]) =>
    key === "type"
      ? typeof value === "string" && CALL_TYPE.test(value)
      : LABEL_KEYS.includes(key) && (argumentKey !== undefined || !toolset.find(name)?.fields().declared.has(key));
  return { name, text: writeExact(Object.fromEntries(members.filter((member) => !isLabel(member)))) };
}

/** Looks through `{"tool_calls": [...]}`, `{"type": "function", "function": {...}}` and their kin. */
function callsIn(value: unknown, reading: Reading): Found[] | undefined {
  if (Array.isArray(value)) {
    const items = value.map((item) => callsIn(item, reading));
    return items.length > 0 && items.every((item) => item !== undefined) ? items.flat() : undefined;
  }
  if (!isRecord(value)) return undefined;
  const [only, ...others] = Object.keys(value).filter((key) => !LABEL_KEYS.includes(key));
  if (only && others.length === 0 && WRAPPER_KEYS.includes(only) && typeof value[only] === "object") {
    return callsIn(value[only], reading);
  }
  const call = callIn(value, reading);
  return call && [call];
}

function callObject(reading: Reading, first: boolean): Found[] | undefined {
  const { cursor, toolset, bare } = reading;
  const start = cursor.at;
  if (cursor.peek() !== "{") return undefined;
  const firstKey = () => {
    cursor.at += 1;
    cursor.space();
    cursor.run(QUOTE);
    return cursor.name();
  };
  // An answer in JSON is released at its first key, not held to its end.
  if (bare && !FIRST_KEYS.has(cursor.ahead(firstKey))) return undefined;

  const scan = cursor.value();
  const text = cursor.since(start);
  if (scan.ok) {
    const calls = callsIn(scan.value, reading);
    if (!bare) return calls ?? [{ name: NO_NAME, text, fault: "malformed" }];
    return !first || calls?.some(({ name }) => toolset.find(name)) ? calls : undefined;
  }
  const names = Array.from(text.matchAll(WRITTEN_NAME), ([, name = ""]) => name);
  const known = names.find((name) => toolset.find(name));
  if (bare && first && !(known && WRITTEN_ARGUMENTS.test(text))) return undefined;
  return [stuck(cursor, known ?? names[0] ?? NO_NAME, start)];
}

/** `{"name": NAME, "arguments": {...}}`, alone or in a list: Hermes, Llama, Granite, older Mistral, and our own. */
export const jsonCall: Dialect = (reading) => oneOrList(reading.cursor, (first) => callObject(reading, first));
