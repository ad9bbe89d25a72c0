import { fields, listOf, string } from "../case-schemas.js";
import { defineMode, type Site, UNCERTAIN } from "../mode.js";
import { descriptionOf } from "../roles.js";
import { splitPlainCommand } from "../shell-words.js";
import { fold, meansNothing } from "../spelling.js";

const isArgv = ({ tool, key, shape }: Site): boolean =>
  tool.options.shellFields?.includes(key) ||
  (/^(?:command|cmd|argv|entrypoint)$/.test(fold(key)) && !/\bcommands\b/i.test(descriptionOf(shape)));

const schema = fields({ command: listOf(string) });

export const commandLineSplit = defineMode<string>({
  name: "commandLineSplit",
  summary: "A command line for an argv list is split into words.",
  evidence: "The field is an argv by name or option, and the line needs no shell.",
  step: "coerce",
  errorSignature: { expected: ["array"], received: ["string"], where: isArgv },
  guard: (line) => !meansNothing(line),
  transform: (line) => splitPlainCommand(line) ?? UNCERTAIN,
  cases: [
    { schema, sent: `{"command":"git commit -m 'a b'"}`, ran: { command: ["git", "commit", "-m", "a b"] } },
    ...["ls | wc", "rm *.tmp", "echo $HOME", "DEBUG=1 make", "ls\\npwd", "echo 'a", "ls, -l", "npm ci, npm test"].map(
      (line) => ({ schema, sent: `{"command":"${line}"}`, ran: "bounces" }) as const,
    ),
    { schema: fields({ args: listOf(string) }), sent: '{"args":"-l -a"}', ran: "bounces" },
    { tools: ["shell"], schema: fields({ script: listOf(string) }), sent: '{"script":"npm ci"}', ran: "bounces" },
    {
      schema: fields({ cmd: { ...listOf(string), description: "Commands to run in order" } }),
      sent: '{"cmd":"npm ci"}',
      ran: "bounces",
    },
  ],
});
