import { isDeepStrictEqual } from "node:util";
import { type Shape, type Site, UNCERTAIN } from "./mode.js";
import { fold } from "./spelling.js";
import { type Fields, isRecord, own, put } from "./values.js";

/** Folded names that agent harnesses use for one and the same thing. */
const SYNONYMS = [
  ["path", "filepath", "file", "filename", "targetfile", "absolutepath"],
  ["path", "dir", "directory", "folder", "dirpath", "directorypath", "folderpath"],
  ["cwd", "workdir", "workingdir", "workingdirectory"],
  ["command", "cmd"],
  ["oldstring", "oldstr", "oldtext"],
  ["newstring", "newstr", "newtext"],
  ["content", "contents", "text", "filetext", "filecontent", "body"],
  ["query", "q", "pattern", "searchquery", "searchterm"],
  ["pattern", "regex", "regexp"],
  ["url", "uri"],
].map((group) => new Set(group));

const isPluralOf = (plural: string, singular: string): boolean =>
  singular.length > 1 &&
  (plural === `${singular}s` ||
    (/(?:s|x|ch|sh)$/.test(singular) && plural === `${singular}es`) ||
    (singular.endsWith("y") && plural === `${singular.slice(0, -1)}ies`));

const foldedKeys = new WeakMap<Shape, [key: string, folded: string][]>();

function declaredWhere(shape: Shape, matches: (folded: string) => boolean): string[] {
  let keys = foldedKeys.get(shape);
  if (!keys) {
    keys = [...shape.properties.keys()].map((key) => [key, fold(key)]);
    foldedKeys.set(shape, keys);
  }
  return keys.filter(([, folded]) => matches(folded)).map(([key]) => key);
}

/** The declared keys that differ from this one only in case or separators. */
export function respellingsOf(key: string, shape: Shape): string[] {
  const sent = fold(key);
  return declaredWhere(shape, (folded) => folded === sent);
}

/** The declared keys that this one may stand for: by the tool's aliases, by number, or as a common synonym. */
export function synonymsOf(key: string, shape: Shape, tool: Site["tool"]): string[] {
  const alias = own(tool.options.aliases, key);
  if (alias !== undefined && shape.properties.has(alias)) return [alias];
  const sent = fold(key);
  const groups = SYNONYMS.filter((group) => group.has(sent));
  return declaredWhere(
    shape,
    (folded) => isPluralOf(sent, folded) || isPluralOf(folded, sent) || groups.some((group) => group.has(folded)),
  );
}

/** Whether an object names any field of this shape, in whatever spelling. */
export function speaksOf(value: unknown, shape: Shape, tool: Site["tool"]): boolean {
  if (!isRecord(value)) return false;
  if (shape.branches.length > 0) return shape.branches.some((branch) => speaksOf(value, branch, tool));
  return Object.keys(value).some((key) => {
    const [head = key] = key.split(/[.[<]/, 1);
    return shape.declares(key) || respellingsOf(head, shape).length > 0 || synonymsOf(head, shape, tool).length > 0;
  });
}

export const undeclaredKeys = (fields: Fields, shape: Shape): string[] =>
  Object.keys(fields).filter((key) => !shape.declares(key));

/** One object from many entries, unless a key comes with two different values. */
export function merged(entries: Iterable<readonly [string, unknown]>): Fields | typeof UNCERTAIN {
  const fields: Fields = {};
  for (const [key, value] of entries) {
    if (Object.hasOwn(fields, key) && !isDeepStrictEqual(fields[key], value)) return UNCERTAIN;
    put(fields, key, value);
  }
  return fields;
}

/** Gives each undeclared key its one declared name. The match must be unique in both directions. */
export function renamed(
  fields: Fields,
  shape: Shape,
  targetsOf: (key: string) => readonly string[],
): Fields | typeof UNCERTAIN | undefined {
  const entries: [string, unknown][] = [];
  let changed = false;
  for (const [key, value] of Object.entries(fields)) {
    const [target, rival] = shape.declares(key) ? [] : targetsOf(key);
    if (rival !== undefined) return UNCERTAIN;
    changed ||= target !== undefined;
    entries.push([target ?? key, value]);
  }
  return changed ? merged(entries) : undefined;
}
