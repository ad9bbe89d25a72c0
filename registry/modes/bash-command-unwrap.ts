import { fields, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { COMMAND_KEYS, isShellField } from "../roles.js";
import { type Fields, soleEntry } from "../values.js";

const bash = { tools: ["bash"], schema: fields({ command: string }) };

export const bashCommandUnwrap = defineMode<Fields>({
  name: "bashCommandUnwrap",
  summary: "An object whose one key is `cmd`, `command` or `script`, sent for a shell command, becomes its value.",
  evidence: "The only key names a command.",
  step: "unwrap",
  errorSignature: { expected: ["string"], received: ["object"], where: isShellField },
  guard: (wrapper) => COMMAND_KEYS.has(soleEntry(wrapper)?.[0] ?? ""),
  transform: (wrapper) => soleEntry(wrapper)?.[1],
  cases: [
    { ...bash, sent: '{"command":{"cmd":"ls"}}', ran: { command: "ls" } },
    { ...bash, sent: '{"command":{"cmd":"rm -r .","cwd":"tmp"}}', ran: "bounces" },
  ],
});
