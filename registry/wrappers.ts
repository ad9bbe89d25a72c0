import { merged, respellingsOf, speaksOf, targetsOf } from "./keys.js";
import { type Scene, type Shape, type Site, UNCERTAIN } from "./mode.js";
import { fold, startsLikeStructure } from "./spelling.js";
import { type Fields, isEmptyRecord, isRecord, onlyOne, soleEntry } from "./values.js";

/** The keys under which call formats put the arguments. */
export const ARGUMENT_KEYS = [
  "arguments",
  "parameters",
  "args",
  "params",
  "input",
  "kwargs",
  "tool_input",
  "tool_args",
  "tool_arguments",
  "raw_arguments",
  "action_input",
];
const WRAPPER_KEYS = new Set(ARGUMENT_KEYS.map(fold));
const ITEM_KEYS = new Set(["item", "items", "element", "elements"]);

const isWrapperKey = (key: string, shape: Shape): boolean =>
  WRAPPER_KEYS.has(fold(key)) && !shape.declares(key) && respellingsOf(key, shape).length === 0;

/** The object that a value is or spells, under any layers of quoting and lists of one. */
export function objectIn(value: unknown, scene: Scene): Fields | undefined {
  if (typeof value === "string") return startsLikeStructure(value) ? objectIn(scene.parse(value), scene) : undefined;
  if (Array.isArray(value)) return objectIn(onlyOne(value), scene);
  return isRecord(value) ? value : undefined;
}

/** Whether an object holds this tool's arguments, directly or under further wrappers and envelopes. */
export function holdsArguments(fields: Fields, scene: Scene): boolean {
  const leadsOn = (key: string) =>
    isWrapperKey(key, scene.shape) || key === "properties" || key === "function" || namesTool(key, scene);
  return (
    speaksOf(fields, scene.shape, scene.tool) ||
    Object.entries(fields).some(([key, value]) => {
      const inner = leadsOn(key) && objectIn(value, scene);
      return inner && (isEmptyRecord(inner) ? scene.failing : holdsArguments(inner, scene));
    })
  );
}

/** A valid call is opened only where the tool, with no required field and no word on extra keys, would ignore it all. */
const ignoresWrapper = ({ shape }: Scene): boolean =>
  shape.required.size === 0 && shape.properties.size > 0 && shape.extraKeys === "unmentioned";

export function mayOpen(inner: Fields | undefined, scene: Scene): inner is Fields {
  if (!inner) return false;
  if (!scene.failing) return ignoresWrapper(scene) && holdsArguments(inner, scene);
  return isEmptyRecord(inner) || scene.shape.properties.size === 0 || holdsArguments(inner, scene);
}

/** Whether `args` may be the tool's own `arguments` object under a wrong name, with nothing else missing. */
const mayMeanField = (outer: Fields, inner: Fields, { properties, required }: Shape): boolean =>
  [...properties].some(
    ([key, field]) =>
      WRAPPER_KEYS.has(fold(key)) &&
      !Object.hasOwn(outer, key) &&
      !Object.hasOwn(inner, key) &&
      field.accepts(inner) &&
      [...required].every((name) => name === key || Object.hasOwn(outer, name)),
  );

/** The undeclared key under which an object holds the real arguments. */
export function wrapperKeyOf(fields: Fields, scene: Scene): string | undefined {
  const keys = Object.keys(fields);
  // With a required field missing and nothing beside it, a wrapper can be nothing else.
  const isAlone = keys.length === 1 && scene.shape.required.size > 0;
  return keys.find((key) => {
    const inner = isWrapperKey(key, scene.shape) ? objectIn(fields[key], scene) : undefined;
    if (!inner || mayMeanField(fields, inner, scene.shape)) return false;
    return isAlone || mayOpen(inner, scene);
  });
}

/**
 * Beside a call that is whole without it, a wrapper may be a field of its own, such as the `params` of a URL.
 * It is part of the call if it stands alone, or gives a required field.
 */
export function completesCall(siblings: Fields, inner: Fields, { shape, tool }: Scene): boolean {
  const isRequired = (key: string) => targetsOf(key, shape, tool).some((name) => shape.required.has(name));
  const given = new Set(Object.keys(siblings).flatMap((key) => [key, ...targetsOf(key, shape, tool)]));
  const isWhole = [...shape.required].every((key) => given.has(key));
  return (
    !isWhole ||
    !speaksOf(siblings, shape, tool) ||
    Object.keys(inner).every((key) => Object.hasOwn(siblings, key)) ||
    Object.keys(inner).some(isRequired)
  );
}

/** Whether text gives one of the tool's fields a value, as in `path=a` or `<path>a</path>`. */
export const labelsField = (text: string, { shape, tool }: Site): boolean =>
  [...text.matchAll(/(?:^\W{0,3}|[\s,;&])(\w[\w.-]{0,63})["']? ?[:=>]/g)].some(
    ([, word = ""]) => targetsOf(word, shape, tool).length > 0,
  );

/** Whether a wrapper holds text that looks like arguments and cannot be read, so that they would be lost. */
export const hasBrokenWrapper = (fields: Fields, scene: Scene): boolean =>
  (scene.failing || ignoresWrapper(scene)) &&
  Object.entries(fields).some(
    ([key, text]) =>
      typeof text === "string" &&
      isWrapperKey(key, scene.shape) &&
      !objectIn(text, scene) &&
      (/^\s*\{/.test(text) || (soleEntry(fields) !== undefined && labelsField(text, scene))),
  );

/** Below the top level: the object under a sole wrapper key, `item`, or the field's own key once more. */
export function innerObjectOf(fields: Fields, scene: Scene): Fields | undefined {
  const [key, value] = soleEntry(fields) ?? [];
  if (key === undefined || scene.shape.declares(key)) return undefined;
  const isWrapper = isWrapperKey(key, scene.shape) || ITEM_KEYS.has(key) || key === scene.key;
  const inner = isWrapper && isRecord(value) ? value : undefined;
  return inner && speaksOf(inner, scene.shape, scene.tool) ? inner : undefined;
}

/** A wrapper's contents beside its siblings, unless the two give one field different values, in any spelling. */
export function opened(siblings: Fields, inner: Fields, { shape, tool }: Scene): Fields | typeof UNCERTAIN {
  const entries = [...Object.entries(siblings), ...Object.entries(inner)];
  const meant = (key: string) => (shape.declares(key) ? key : (targetsOf(key, shape, tool)[0] ?? key));
  const collides = !isEmptyRecord(siblings) && merged(entries.map(([key, value]) => [meant(key), value])) === UNCERTAIN;
  return collides ? UNCERTAIN : merged(entries);
}

/** A framing key that the tool also declares may be that field, unless the contents give the field themselves. */
export const mayBeFields = (framing: readonly string[], inner: Fields, { shape }: Scene): boolean =>
  framing.some((key) => shape.declares(key) && !Object.hasOwn(inner, key));

export function namesTool(value: unknown, { tool }: Scene): boolean {
  return typeof value === "string" && [value, value.replace(/^functions\./, "")].map(fold).includes(fold(tool.name));
}

export const isIndexed = (fields: Fields): boolean => Object.keys(fields).every((key) => /^\d+$/.test(key));

/** The items of `{ "0": a, "1": b }`. A gap in the indexes means that an item went missing. */
export const itemsOf = (fields: Fields): unknown[] | typeof UNCERTAIN =>
  Object.keys(fields).every((key, index) => key === String(index)) ? Object.values(fields) : UNCERTAIN;

/** `{ item: ... }` as XML leaves it, or the field's own key once more, where the items declare no such key. */
export function isListWrapper(fields: Fields, { shape, key }: Scene): boolean {
  const [wrapper] = soleEntry(fields) ?? [];
  if (wrapper === undefined || !(ITEM_KEYS.has(wrapper) || wrapper === key)) return false;
  const item = shape.item(0);
  return ![item, ...item.branches].some((candidate) => candidate.declares(wrapper));
}
