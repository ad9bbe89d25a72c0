import { isDeepStrictEqual } from "node:util";
import { type Shape, type Site, UNCERTAIN } from "./mode.js";
import { bareKey, fold } from "./spelling.js";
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
  ["url", "uri"],
  ["source", "src"],
  ["destination", "dest", "dst"],
  ["limit", "maxresults"],
  ["arguments", "args"],
];

function pluralsOf(word: string): string[] {
  if (word.length < 2) return [];
  if (/(?:s|x|ch|sh)$/.test(word)) return [`${word}s`, `${word}es`];
  return word.endsWith("y") ? [`${word}s`, `${word.slice(0, -1)}ies`] : [`${word}s`];
}

const singularsOf = (word: string): string[] =>
  [word.slice(0, -1), word.slice(0, -2), `${word.slice(0, -3)}y`].filter((stem) => pluralsOf(stem).includes(word));

/** The other folded names for what a folded name means. */
function otherNamesOf(name: string): string[] {
  const stems = [name, ...singularsOf(name)];
  const synonyms = SYNONYMS.filter((group) => stems.some((stem) => group.includes(stem))).flat();
  return [...stems, ...pluralsOf(name), ...synonyms, ...synonyms.flatMap(pluralsOf)].filter((other) => other !== name);
}

/** A lookup of a shape's declared keys by the folded names that stand for them, built once for each shape. */
function keyLookup(namesOf: (folded: string) => readonly string[]): (key: string, shape: Shape) => readonly string[] {
  const tables = new WeakMap<Shape, Map<string, string[]>>();
  function tableOf(shape: Shape): Map<string, string[]> {
    const table = new Map<string, string[]>();
    for (const key of shape.properties.keys()) {
      for (const name of new Set(namesOf(fold(key)))) table.set(name, [...(table.get(name) ?? []), key]);
    }
    tables.set(shape, table);
    return table;
  }
  return (key, shape) => (tables.get(shape) ?? tableOf(shape)).get(fold(key)) ?? [];
}

/** The declared keys that differ from this one only in case or separators. */
export const respellingsOf = keyLookup((folded) => [folded]);
const commonSynonymsOf = keyLookup(otherNamesOf);

/** The declared key, if there is one here, for which the tool's options give this one as an alias. */
export function aliasedBy(key: string, shape: Shape, { options: { aliases = {} } }: Site["tool"]): string[] {
  const target = own(aliases, key) ?? Object.entries(aliases).find(([alias]) => fold(alias) === fold(key))?.[1];
  return target !== undefined && shape.properties.has(target) ? [target] : [];
}

/** The declared keys that this one may stand for: by the tool's aliases, by number, or as a common synonym. */
export function synonymsOf(key: string, shape: Shape, tool: Site["tool"]): readonly string[] {
  const aliased = aliasedBy(key, shape, tool);
  return aliased.length > 0 ? aliased : commonSynonymsOf(key, shape);
}

/** Whether one key is a plural and the other is not, as with `rows` and `row`, or `files` and `path`. */
export function differInNumber(key: string, other: string): boolean {
  const [a, b] = [fold(key), fold(other)];
  return !SYNONYMS.some((group) => group.includes(a) && group.includes(b)) && a.endsWith("s") !== b.endsWith("s");
}

/** The declared keys that this one may mean. A respelling is closer than a synonym. */
export function targetsOf(key: string, shape: Shape, tool: Site["tool"]): readonly string[] {
  const respellings = respellingsOf(key, shape);
  return respellings.length > 0 ? respellings : synonymsOf(key, shape, tool);
}

/** Whether an object names any field of this shape, in whatever spelling. */
export function speaksOf(value: unknown, shape: Shape, tool: Site["tool"]): boolean {
  if (!isRecord(value)) return false;
  if (shape.branches.length > 0) return shape.branches.some((branch) => speaksOf(value, branch, tool));
  return Object.keys(value).some((key) => {
    const [head = key] = bareKey(key).split(/[.[]/, 1);
    return shape.declares(key) || targetsOf(head, shape, tool).length > 0;
  });
}

export const undeclaredKeys = (fields: Fields, shape: Shape): string[] =>
  Object.keys(fields).filter((key) => !shape.declares(key));

export const isFiller = (value: unknown): boolean => value === null || value === "";

/** A key such as `--force` or `force=true` says something by itself. */
const PLAIN_KEY = /^(?!-)[\p{L}\p{N}_$.-]*$/u;

/** An empty value under an unknown key may mean "clear it", unless no absent field could take that value. */
export const saysNothing = (key: string, fields: Fields, shape: Shape): boolean =>
  isFiller(fields[key]) &&
  PLAIN_KEY.test(key) &&
  ![...shape.properties].some(([name, field]) => !Object.hasOwn(fields, name) && field.accepts(fields[key]));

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
  namesFor: (key: string) => readonly string[],
): Fields | typeof UNCERTAIN | undefined {
  const entries: [string, unknown][] = [];
  let changed = false;
  for (const [key, value] of Object.entries(fields)) {
    const [target, rival] = shape.declares(key) ? [] : namesFor(key);
    // A filler beside the real field says nothing, and is not this mode's to drop.
    if (target !== undefined && isFiller(value) && Object.hasOwn(fields, target)) entries.push([key, value]);
    else if (rival !== undefined) return UNCERTAIN;
    else {
      changed ||= target !== undefined;
      entries.push([target ?? key, value]);
    }
  }
  return changed ? merged(entries) : undefined;
}
