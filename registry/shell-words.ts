const SAFE_WORD = /^[\w@%+=:,./-]+$/;
const ASSIGNMENT = /^\w+=/;
/** An operator or a redirection that is a word, or begins or ends one: shell syntax, or an argument? */
const OPERATOR = /^(?:[|&;()]+|\d*&?[<>]+[|&]? ?[\w./~$-]*|(?:&&|\|\|?|;) .*|[\w./-]+(?:;|&&))$/s;
/** Unquoted text, or quoted text in which a shell would expand nothing. */
const PIECE = /([\p{L}\p{N}_@%+=:,./-]+)|'([^']*)'|"([^"$`\\!]*)"|([ \t]+)/guy;

const quote = (word: string): string => (SAFE_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** The POSIX command line that runs this argv, or undefined when the list may have meant shell syntax. */
export function joinArgv(words: readonly string[]): string | undefined {
  const [program = ""] = words;
  // A first word with a space suggests a list of whole commands.
  const namesProgram = SAFE_WORD.test(program) && !ASSIGNMENT.test(program);
  return namesProgram && !words.some((word) => OPERATOR.test(word)) ? words.map(quote).join(" ") : undefined;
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
