import type { Shape, Site } from "./mode.js";
import { fold, isNullWord, wordsOf } from "./spelling.js";
import { onlyOne } from "./values.js";

// PowerShell and cmd.exe are left out, since they quote differently.
const SHELL_TOOL = /\b(?:bash|z?sh|shell|terminal)\b|\b(?:run|exec|execute) (?:command|cmd)$|^exec$/;
export const COMMAND_KEYS = new Set(["command", "cmd", "script"]);

const PATH_WORD = /^(?:(dirs?|folders?|director(?:y|ies))|(?:path|file|filename|filepath|dirname|workdir|cwd)s?)$/;
/** The keyword by which `PathString` marks a field. */
export const PATH_KEYWORD = "x-path";

const lastWordOf = (key: string): string => wordsOf(key).at(-1) ?? "";

export function isShellField({ tool, key, position }: Site): boolean {
  if (position !== "field") return false;
  if (tool.options.shellFields) return tool.options.shellFields.includes(key);
  if (!COMMAND_KEYS.has(key)) return false;
  const words = wordsOf(tool.name);
  if (words.includes("power") || words.includes("windows")) return false;
  return SHELL_TOOL.test(words.join(" "));
}

const TEXT_KEY =
  /^(?:file)?(?:contents?|text|body|code|data|json|payload|input|stdin|value)$|^(?:old|new)(?:str|string|text|content|value)$/;

/** A key whose string is a file's content or a message, in which any characters may be meant. */
export const isTextKey = (key: string): boolean => TEXT_KEY.test(fold(key));

export const isPatternKey = (key: string): boolean => /(?:pattern|regexp?)s?$/.test(fold(key));

/** Text, a search pattern or a command, which may look like a path or a placeholder and mean just that. */
export const holdsFreeText = (key: string): boolean => isTextKey(key) || isPatternKey(key) || COMMAND_KEYS.has(key);

export const descriptionOf = (shape: Shape): string => String(shape.keyword("description") ?? "");

/** A string field for which a list or an object may be meant as JSON text, brackets and all. */
export const mayHoldJson = ({ key, shape }: Site): boolean =>
  shape.kinds?.has("string") === true &&
  !shape.members &&
  (isTextKey(key) || /json/i.test(`${key} ${descriptionOf(shape)} ${shape.keyword("contentMediaType")}`));

/** One number under a plural, as in `rows: 5`, may say how many, where a list says which. */
export const mayBeCount = (key: string): boolean => /[^su]s$/.test(key) && !/^(?:ids|numbers)$/.test(lastWordOf(key));

/** Whether leaving the field out makes the tool choose a value, rather than have none. */
export function hasDefault(shape: Shape): boolean {
  const value = shape.keyword("default");
  if (value === undefined) return /\b(?:default|omit)/i.test(descriptionOf(shape));
  return Array.isArray(value) ? value.length > 0 : Boolean(value) && !isNullWord(String(value));
}

export const namesDirectory = (word: string): boolean => PATH_WORD.exec(word)?.[1] !== undefined;

export const isPathKey = (key: string): boolean =>
  PATH_WORD.test(lastWordOf(key)) || PATH_WORD.test(wordsOf(key).join(""));

export function isPathField({ tool, key, shape }: Pick<Site, "tool" | "key" | "shape">): boolean {
  const format = shape.keyword("format");
  if (shape.keyword(PATH_KEYWORD) === true || (typeof format === "string" && isPathKey(format))) return true;
  return tool.options.pathFields?.includes(key) ?? isPathKey(key);
}

/** The field that takes a bare value sent in place of the arguments. */
export const primaryField = ({ tool, shape }: Site): string | undefined =>
  tool.options.primaryField ?? onlyOne([...shape.required]);
