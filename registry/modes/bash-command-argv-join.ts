import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { isShellField } from "../roles.js";
import { joinArgv } from "../shell-words.js";

const bash = { tools: ["bash"], schema: fields({ command: string }) };

export const bashCommandArgvJoin = defineMode<unknown[]>({
  name: "bashCommandArgvJoin",
  summary: "An argv list for a shell command is joined with POSIX quoting.",
  evidence: "An option, number or file name shows one command, and no word is shell syntax.",
  step: "coerce",
  errorSignature: { expected: ["string"], received: ["array"], where: isShellField },
  guard: (words) => words.length > 1 && words.every((word) => typeof word === "string" || Number.isSafeInteger(word)),
  transform: (words) => joinArgv(words.map(String)) ?? UNCERTAIN,
  cases: [
    { ...bash, sent: '{"command":["rm","-f","my file"]}', ran: { command: "rm -f 'my file'" } },
    { ...bash, sent: `{"command":["echo","-n","it's $x",""]}`, ran: { command: "echo -n 'it'\\''s $x' ''" } },
    { ...bash, sent: '{"command":["sh","-c","ls a/*"]}', ran: { command: "sh -c 'ls a/*'" } },
    { ...bash, sent: '{"command":["ls","|","wc"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["make","2>/dev/null"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["cd src","ls"]}', ran: "bounces" },
    { ...bash, tools: ["run_sql"], sent: '{"command":["drop","table"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["make","&& ls"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["cd","build;","ls"]}', ran: "bounces" },
    { ...bash, sent: '{"command":["cat","docs/a.md"]}', ran: { command: "cat docs/a.md" } },
    ...[
      ["pwd", "ls"],
      ["make", "-j4", "make install"],
      ["git", "add", ".", "git", "push"],
      ["a.py", "b.py"],
      ["ls", "-l", "a&&pwd"],
      ["ls", "-l", "#", "why"],
      ["rm", "-f", "~/my file"],
      ["rm", "-f", "my dir/*"],
      ["touch", "-a", "$(date +%s)"],
      ["cargo", "cargo test --all"],
      ["./a.sh", "./b.sh"],
      ["rm", "-f", "*.log"],
      ["rm", "-f", "{a,b}.log"],
      ["rm", "-f", "a?.log"],
      ["ls", "-l", "logs/$USER"],
      ["pwd", "scripts/deploy"],
      ["ls", "-l", "~"],
      ["git", "commit", "-m", "'done'"],
    ].map((command) => ({ ...bash, sent: JSON.stringify({ command }), ran: "bounces" }) as const),
  ],
});
