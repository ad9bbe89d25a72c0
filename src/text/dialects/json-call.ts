import { ARGUMENT_KEYS, isCallWord, isRecord } from "../../../registry/index.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import { type Dialect, type Found, isLabel, LABEL_KEYS, NAME_KEYS, NO_NAME, type Reading, stuck } from "../dialect.js";
import { objectText, oneOrList } from "../list.js";

/** A key such as `tool_calls` holds calls. A plain `tools` or `functions` holds definitions. */
const isWrapperKey = (key: string): boolean => isCallWord(key) && !/^[a-z]+s$/.test(key);
const isCallKey = (key: string): boolean =>
  isWrapperKey(key) || [NAME_KEYS, ARGUMENT_KEYS, LABEL_KEYS].some((keys) => keys.includes(key));

const QUOTE = /["']?/y;
const WRITTEN_NAME = new RegExp(`\\b(?:${NAME_KEYS.join("|")})["']?\\s*:\\s*["']([^"'\\n]{1,200})["']`, "g");
const WRITTEN_ARGUMENTS = new RegExp(`\\b(?:${ARGUMENT_KEYS.join("|")})["']?\\s*:`);

const argumentText = (value: unknown) => (typeof value === "string" ? value : writeExact(value ?? {}));

/** Whether this describes a tool, with a schema where a call has values. */
function isDefinition(object: Record<string, unknown>, isField: (key: string) => boolean): boolean {
  const isSchema = (value: unknown) =>
    isRecord(value) &&
    (isRecord(value.properties)
      ? !isField("properties") && Object.values(value.properties).every(isRecord)
      : value.type === "object" && !isField("type"));
  const described =
    Object.hasOwn(object, "description") && !isField("description") && !Object.hasOwn(object, "arguments");
  return described || Object.entries(object).some(([key, value]) => !isField(key) && isSchema(value));
}

function callIn(object: Record<string, unknown>, { toolset, bare }: Reading): Found | undefined {
  const nameKey = NAME_KEYS.find((key) => typeof object[key] === "string");
  if (nameKey === undefined) return undefined;
  const name = String(object[nameKey]);
  const declared = toolset.find(name)?.fields().declared;
  const isField = (key: string) => declared?.has(key) === true;
  const unreadable = () => (bare ? undefined : { name, text: writeExact(object), fault: "malformed" as const });
  if (isDefinition(object, isField)) return unreadable();

  const argumentKey = ARGUMENT_KEYS.find((key) => Object.hasOwn(object, key));
  const sent = argumentKey === undefined ? undefined : object[argumentKey];
  const labelsCall = ([key, value]: [string, unknown]) =>
    isLabel([key, value]) && (key === "type" || argumentKey !== undefined || !isField(key));
  const entries = Object.entries(object).filter(([key]) => key !== nameKey);
  // An `id` beside arguments that lack the tool's own `id` may be either.
  const mayBeField = (key: string) => key !== "type" && isField(key) && isRecord(sent) && !Object.hasOwn(sent, key);
  if (entries.some((entry) => labelsCall(entry) && mayBeField(entry[0]))) return unreadable();

  const members = entries.filter((entry) => !labelsCall(entry));
  // `{"name": "run", "args": ["-l"]}` may be a flat call to a tool with a field of that name.
  const isFlat = argumentKey === undefined || (!isRecord(sent) && argumentKey !== "arguments" && isField(argumentKey));
  if (!isFlat && members.length === 1) return { name, text: argumentText(sent) };
  // With no envelope, an object with other keys is data.
  if (bare) return undefined;

  // In one, fields may stand beside the name. Any other key would be ignored, with whatever it holds.
  const beside = members.filter(([key]) => isFlat || key !== argumentKey);
  const within = isFlat ? {} : (sent ?? {});
  if (!isRecord(within) || !beside.every(([key]) => isField(key))) return unreadable();
  const text = objectText([...Object.entries(within), ...beside].map(([key, value]) => [key, writeExact(value)]));
  return text === undefined ? unreadable() : { name, text };
}

/** Apertus writes `{NAME: {...}}`. */
function keyedByName(object: Record<string, unknown>): Found | undefined {
  const [[name, sent] = [], ...others] = Object.entries(object);
  return name && others.length === 0 && !isCallKey(name) && isRecord(sent)
    ? { name, text: writeExact(sent) }
    : undefined;
}

/** Looks through `{"tool_calls": [...]}`, `{"type": "function", "function": {...}}` and their kin. */
function callsIn(value: unknown, reading: Reading): Found[] | undefined {
  if (Array.isArray(value)) {
    const items = value.map((item) => callsIn(item, reading));
    return items.length > 0 && items.every((item) => item !== undefined) ? items.flat() : undefined;
  }
  if (!isRecord(value)) return undefined;
  const [only, ...others] = Object.keys(value).filter((key) => !isLabel([key, value[key]]));
  if (only && others.length === 0 && isWrapperKey(only) && typeof value[only] === "object") {
    const inner = value[only];
    // This is how a request defines a tool that has no fields.
    const mayBeDefinition = value.type === "function" && isRecord(inner) && writeExact(inner.parameters ?? 0) === "{}";
    return reading.bare && mayBeDefinition ? undefined : callsIn(inner, reading);
  }
  const call = callIn(value, reading) ?? (reading.bare ? undefined : keyedByName(value));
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
  if (bare && !isCallKey(cursor.ahead(firstKey))) return undefined;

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
