import type { Site } from "./mode.js";
import { fold, wordsOf } from "./spelling.js";
import { onlyOne } from "./values.js";

// PowerShell and cmd.exe are left out, since they quote differently.
const SHELL_TOOL_WORDS = new Set(["bash", "sh", "zsh", "shell", "terminal"]);
const RUN_COMMAND_TOOL = /(?:^| )(?:run|exec|execute) (?:command|cmd)$|^exec$/;
export const COMMAND_KEYS = new Set(["command", "cmd", "script"]);

const PATH_WORD = /^(?:path|file|dir|folder|filename|filepath|dirname|workdir|cwd)s?$|^director(?:y|ies)$/;
const PATH_FORMATS = new Set<unknown>(["path", "file-path", "directory-path"]);
/** The keyword by which `PathString` marks a field. */
export const PATH_KEYWORD = "x-path";

export function isShellField({ tool, key, position }: Site): boolean {
  if (position !== "field") return false;
  if (tool.options.shellFields) return tool.options.shellFields.includes(key);
  if (!COMMAND_KEYS.has(key)) return false;
  const words = wordsOf(tool.name);
  if (words.includes("power") || words.includes("windows")) return false;
  return words.some((word) => SHELL_TOOL_WORDS.has(word)) || RUN_COMMAND_TOOL.test(words.join(" "));
}

const TEXT_KEY = /^(?:file)?(?:contents?|text|body|code|source|data|json)$|^(?:old|new)(?:str|string|text|content)$/;

/** A key whose string is a file's content or a message, in which any characters may be meant. */
export const isTextKey = (key: string): boolean => TEXT_KEY.test(fold(key));

/** Text or a command, either of which may start with a path and go on for several lines. */
export const holdsFreeText = (key: string): boolean => isTextKey(key) || COMMAND_KEYS.has(key);

export function isPathField({ tool, key, shape }: Site): boolean {
  if (shape.keyword(PATH_KEYWORD) === true || PATH_FORMATS.has(shape.keyword("format"))) return true;
  if (tool.options.pathFields) return tool.options.pathFields.includes(key);
  const words = wordsOf(key);
  return PATH_WORD.test(words.at(-1) ?? "") || PATH_WORD.test(words.join(""));
}

/** The field that takes a bare value sent in place of the arguments. */
export const primaryField = ({ tool, shape }: Site): string | undefined =>
  tool.options.primaryField ?? onlyOne([...shape.required]);
