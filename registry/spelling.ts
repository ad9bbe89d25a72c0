/** `-c` and `-C` are different options, as `t` and `T` are different quantities. */
const LONE_CAPITAL = /^-?[A-Z]$/;

/**
 * A name without its case and without the separators between its words. A leading or trailing mark and a separator
 * between digits stay, because `-name`, `A-`, `_id` and `1_0` do not mean `name`, `A`, `id` and `10`.
 */
export function fold(name: string): string {
  if (LONE_CAPITAL.test(name)) return name;
  return name
    .trim()
    .toLowerCase()
    .replace(/[\s_.-]+/g, (marks: string, at: number, text: string) => {
      const before = text[at - 1];
      const after = text[at + marks.length];
      if (before === undefined || after === undefined) return marks;
      return /\d\d/.test(before + after) ? marks : "";
    });
}

/** The lower-case words of `runShellCommand` or `run_shell_command`. */
export function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter(Boolean);
}

/** A chat template's special token, such as `<|channel|>`, or one of the tags that call formats use. */
export const CALL_MARKUP =
  /<[|｜][^<>\s]{1,40}>|<\w{1,40}\|>|<\/?(?:tool_call|function_call|arg_key|arg_value)>|<\/(?:parameter|invoke)>|\[\/?TOOL_CALLS\]|\[ARGS\]/;

/** The same, or any closing tag. */
export const TEMPLATE_TOKEN = new RegExp(`${CALL_MARKUP.source}|</[\\w:.｜|-]{1,40}>`);

/** What formats call a call, as its `type` or as the key or element around it. */
export const isCallWord = (word: unknown): boolean =>
  typeof word === "string" && /^(?:tool|function)s?(?:_?(?:call|use|request)s?)?$/.test(word);

/** The namespaces that chat templates put before a tool's name. */
export const NAMESPACES = ["functions", "function", "tools", "tool", "default_api"];

/** What follows a token in the harmony format. */
export const CHANNEL_WORDS = ["commentary", "analysis", "final", "assistant", "json", "code"];

const MAX_KEY_LENGTH = 256;

/** A key without the template tokens, quotes and marks of a notation, as in `"path":`, `limit?` or `--force`. */
export const bareKey = (key: string): string =>
  key.length > MAX_KEY_LENGTH
    ? key
    : key
        .split(TEMPLATE_TOKEN)
        .join("")
        .replace(/^(?:[\s"'`:,\p{Cf}]+|--)|[\s"'`:：=?,;\p{Cf}]+$/gu, "");

export const isBooleanWord = (text: string): boolean => /^(?:true|false)$/i.test(text.trim());

/** Lower-case `none` is left out: it is too often a choice, as in `access: "none"`. */
export const isNullWord = (text: string): boolean => /^(?:null|NULL|None)$/.test(text.trim());

/** White space is left out: it may be a delimiter or an indent. */
export const meansNothing = (text: string): boolean => text === "" || isNullWord(text);

/** Quotes around a whole value may be a layer of encoding, or part of it. */
export const isQuoted = (text: string): boolean => /^\s*(["'])[^"']*\1\s*$/.test(text);

const MARKDOWN_LINK = /^\[[^[\]"']+\]\([^()\s]+\)$/;

/** Text that opens a list, an object or a tuple, perhaps inside a code fence or a second layer of quotes. */
export const startsLikeStructure = (text: string): boolean =>
  !MARKDOWN_LINK.test(text) && /^\s*(?:(?:```\w*\s*|\\*["'])?[[{]|\(\s*(?:["'[({)]|-?\d[\d.]*\s*,))/.test(text);
