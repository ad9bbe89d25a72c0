const SAFE_WORD = /^[\w@%+=:,./-]+$/;
const ASSIGNMENT = /^\w+=/;
/** An operator or a redirection that is a word, or begins or ends one: shell syntax, or an argument? */
const OPERATOR = /^(?:[|&;()]+|\d*&?[<>]+[|&]? ?[\w./~$-]*|(?:&&|\|\|?|;) .*|[\w./-]+(?:;|&&))$/s;
/** A word that a shell would expand or unquote, or an option with its value: meant for the shell, or literally? */
const UNSPLIT = /^~|^#$|^(?=\S*$).*(?:[*?$`[{]|&&)|^\$\(.*\)$|^(["']).*\1$|^-[\w-]+ /s;
/** An option, a number or a relative file name. None can be a command, so a list that holds one is no list of commands. */
const OPERAND = /^--?\w|^\d+$|^\.$|^(?!.*\.(?:sh|exe|bat)$)[\w-][\w/-]*\.[\w./-]+$/;
/** Unquoted text, or quoted text in which a shell would expand nothing. */
const PIECE = /([\p{L}\p{N}_@%+=:,./-]+)|'([^']*)'|"([^"$`\\!]*)"|([ \t]+)/guy;

export const quote = (word: string): string => (SAFE_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The POSIX command line that runs this argv, or undefined when the list may be commands or hold shell syntax. */
export function joinArgv(words: readonly string[]): string | undefined {
  const [program = "", ...rest] = words;
  const isProgram = SAFE_WORD.test(program) && !ASSIGNMENT.test(program) && !OPERAND.test(program);
  // The program's name once more begins another command, unless it begins a script or a message.
  const startsAgain = rest.some((word, at) => word.split(" ", 1)[0] === program && !/^-[cm]$/.test(words[at] ?? ""));
  const isOneCommand = isProgram && !startsAgain && rest.some((word) => OPERAND.test(word));
  // What follows `-c` is a script, whose globs another shell will expand.
  const holdsGlob = rest.some((word, at) => word.includes("/*") && !/^-\w*c$/.test(words[at] ?? ""));
  const isLiteral = !holdsGlob && !words.some((word) => OPERATOR.test(word) || UNSPLIT.test(word));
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
  // `ls, -l` and `npm ci, npm test` are lists that lost their brackets.
  const isCommandLine =
    !ASSIGNMENT.test(line) && !words[0]?.includes(",") && !/, /.test(line.replace(/"[^"]*"|'[^']*'/g, ""));
  return consumed === line.length && isCommandLine ? words : undefined;
}
