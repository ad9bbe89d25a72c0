import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { isShellField } from "../roles.js";
import { joinArgv } from "../shell-words.js";

const bash = { tools: ["bash"], schema: fields({ command: string }) };

export const bashCommandArgvJoin = defineMode<unknown[]>({
  name: "bashCommandArgvJoin",
  summary: "An argv list for a shell command is joined with POSIX quoting. A bare operator bounces.",
  step: "coerce",
  errorSignature: { expected: ["string"], received: ["array"], where: isShellField },
  guard: (words) => words.length > 1 && words.every((word) => typeof word === "string" || Number.isSafeInteger(word)),
  transform: (words) => joinArgv(words.map(String)) ?? UNCERTAIN,
  cases: [
    { ...bash, sent: '{"command":["rm","my file"]}', ran: { command: "rm 'my file'" } },
    { ...bash, sent: `{"command":["echo","it's","$x",""]}`, ran: { command: "echo 'it'\\''s' '$x' ''" } },
    { ...bash, sent: '{"command":["ls","|","wc"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["make","2>/dev/null"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["cd src","ls"]}', ran: "bounces" },
    { ...bash, tools: ["run_sql"], sent: '{"command":["drop","table"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["make","&& ls"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["cd","build;","ls"]}', ran: "bounces" },
  ],
});
