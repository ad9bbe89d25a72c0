import { merged, respellingsOf, speaksOf, synonymsOf } from "./keys.js";
import { type Scene, type Shape, UNCERTAIN } from "./mode.js";
import { fold } from "./spelling.js";
import { type Fields, isEmptyRecord, isRecord, soleEntry } from "./values.js";

const WRAPPER_KEYS = new Set([
  "arguments",
  "args",
  "parameters",
  "params",
  "input",
  "kwargs",
  "toolinput",
  "toolargs",
  "toolarguments",
  "rawarguments",
]);
const ITEM_KEYS = new Set(["item", "items", "element", "elements"]);
export const TOOL_NAME_KEYS = ["name", "tool", "tool_name", "toolName", "function", "recipient_name"];

export const isWrapperKey = (key: string, shape: Shape): boolean => WRAPPER_KEYS.has(fold(key)) && !shape.declares(key);

/** The object that a value is, or spells. */
export function objectIn(value: unknown, scene: Scene): Fields | undefined {
  const content = typeof value === "string" && /^\s*\{/.test(value) ? scene.parse(value) : value;
  return isRecord(content) ? content : undefined;
}

/** Whether an object holds this tool's arguments, directly or under further wrappers. */
function holdsArguments(fields: Fields, scene: Scene): boolean {
  return (
    speaksOf(fields, scene.shape, scene.tool) ||
    Object.entries(fields).some(([key, value]) => {
      const inner = isWrapperKey(key, scene.shape) && objectIn(value, scene);
      return inner && holdsArguments(inner, scene);
    })
  );
}

/** A valid call is opened only where the tool, having no required field, would silently ignore the contents. */
export function mayOpen(inner: Fields | undefined, scene: Scene): inner is Fields {
  if (!inner) return false;
  if (!scene.failing) return scene.shape.required.size === 0 && holdsArguments(inner, scene);
  return isEmptyRecord(inner) || scene.shape.properties.size === 0 || holdsArguments(inner, scene);
}

/** The undeclared key under which an object holds the real arguments. */
export function wrapperKeyOf(fields: Fields, scene: Scene): string | undefined {
  return Object.keys(fields).find(
    (key) => isWrapperKey(key, scene.shape) && mayOpen(objectIn(fields[key], scene), scene),
  );
}

/** A wrapper's contents beside its siblings, unless the two give one field different values, in any spelling. */
export function opened(siblings: Fields, inner: Fields, { shape, tool }: Scene): Fields | typeof UNCERTAIN {
  const entries = [...Object.entries(siblings), ...Object.entries(inner)];
  const meant = (key: string) =>
    shape.declares(key) ? key : ([...respellingsOf(key, shape), ...synonymsOf(key, shape, tool)][0] ?? key);
  const collides = !isEmptyRecord(siblings) && merged(entries.map(([key, value]) => [meant(key), value])) === UNCERTAIN;
  return collides ? UNCERTAIN : merged(entries);
}

export function namesTool(value: unknown, { tool }: Scene): boolean {
  return typeof value === "string" && fold(value.replace(/^functions\./, "")) === fold(tool.name);
}

/** `{ item: ... }` as XML leaves it, or the field's own key once more, where the items declare no such key. */
export function isListWrapper(fields: Fields, { shape, key }: Scene): boolean {
  const [wrapper] = soleEntry(fields) ?? [];
  if (wrapper === undefined || !(ITEM_KEYS.has(wrapper) || wrapper === key)) return false;
  const item = shape.item(0);
  return ![item, ...item.branches].some((candidate) => candidate.declares(wrapper));
}
