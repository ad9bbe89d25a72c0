const SAFE_WORD = /^[\w@%+=:,./-]+$/;
const ASSIGNMENT = /^\w+=/;
/** An operator or a redirection that is a word, or begins or ends one: shell syntax, or an argument? */
const OPERATOR = /^(?:[|&;()]+|\d*&?[<>]+[|&]? ?[\w./~$-]*|(?:&&|\|\|?|;) .*|[\w./-]+(?:;|&&))$/s;
/** A word that a shell would expand or unquote, or an option with its value: meant for the shell, or literally? */
const UNSPLIT = /^~\S*$|^(?=\S*$).*[*?$`[{]|^(["']).*\1$|^-[\w-]+ /s;
/** An option, a number or a relative file name. None can be a command, so a list that holds one is no list of commands. */
const OPERAND = /^--?\w|^\d+$|^\.$|^(?!.*\.(?:sh|exe|bat)$)[\w-][\w/-]*\.[\w./-]+$/;
/** Unquoted text, or quoted text in which a shell would expand nothing. */
const PIECE = /([\p{L}\p{N}_@%+=:,./-]+)|'([^']*)'|"([^"$`\\!]*)"|([ \t]+)/guy;

export const quote = (word: string): string => (SAFE_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The POSIX command line that runs this argv, or undefined when the list may be commands or hold shell syntax. */
export function joinArgv(words: readonly string[]): string | undefined {
  const [program = "", ...rest] = words;
  const isOneCommand = SAFE_WORD.test(program) && !ASSIGNMENT.test(program) && rest.some((word) => OPERAND.test(word));
  const isLiteral = !words.some((word) => OPERATOR.test(word) || UNSPLIT.test(word));
  return isOneCommand && isLiteral ? words.map(quote).join(" ") : undefined;
}

/** The argv of a command line, or undefined when it needs a shell: operators, globs, variables or escapes. */
export function splitPlainCommand(commandLine: string): string[] | undefined {
  const line = commandLine.trim();
  const words = [""];
  let consumed = 0;
  for (const [piece, bare, single, double, gap] of line.matchAll(PIECE)) {
    consumed += piece.length;
    if (gap) words.push("");
    else words[words.length - 1] += bare ?? single ?? double ?? "";
  }
  // `ls, -l` is a list that lost its brackets.
  const isCommandLine = !ASSIGNMENT.test(line) && !words[0]?.includes(",");
  return consumed === line.length && isCommandLine ? words : undefined;
}
