import { fields, listOf, string } from "../case-schemas.js";
import { defineMode, type Site, UNCERTAIN } from "../mode.js";
import { isShellField } from "../roles.js";
import { splitPlainCommand } from "../shell-words.js";
import { fold, meansNothing, wordsOf } from "../spelling.js";

const isArgv = (site: Site): boolean =>
  isShellField(site) || ["command", "cmd", "argv", "entrypoint"].includes(fold(site.key));
/** Here `a b` may be one argument or two. */
const mayBeArgv = (site: Site): boolean => /^(?:args|arguments|flags)$/.test(wordsOf(site.key).at(-1) ?? "");

const schema = fields({ command: listOf(string) });

export const commandLineSplit = defineMode<string>({
  name: "commandLineSplit",
  summary: "A command line for an argv list is split into words. One that needs a shell bounces.",
  step: "coerce",
  errorSignature: { expected: ["array"], received: ["string"], where: (site) => isArgv(site) || mayBeArgv(site) },
  guard: (line, scene) => !meansNothing(line) && (isArgv(scene) || /\s/.test(line)),
  transform: (line, scene) => (isArgv(scene) ? splitPlainCommand(line) : undefined) ?? UNCERTAIN,
  cases: [
    { schema, sent: `{"command":"git commit -m 'a b'"}`, ran: { command: ["git", "commit", "-m", "a b"] } },
    ...["ls | wc", "rm *.tmp", "echo $HOME", "DEBUG=1 make", "ls\\npwd", "echo 'a", "ls, -l"].map(
      (line) => ({ schema, sent: `{"command":"${line}"}`, ran: "bounces" }) as const,
    ),
    { schema: fields({ args: listOf(string) }), sent: '{"args":"-l -a"}', ran: "bounces" },
  ],
});
