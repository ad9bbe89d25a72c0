import { fields, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { SCALARS } from "../values.js";

const schema = fields({ path: string });

export const singleElementUnwrap = defineMode<unknown[]>({
  name: "singleElementUnwrap",
  summary: "A list of one, sent for a single value or object, becomes that value.",
  step: "unwrap",
  errorSignature: { expected: [...SCALARS, "object"], received: ["array"] },
  guard: (list) => list.length === 1 && list[0] !== null,
  transform: ([value]) => value,
  cases: [
    { schema, sent: '{"path":["a.md"]}', ran: { path: "a.md" } },
    { schema, sent: '[{"path":"a.md"}]', ran: { path: "a.md" } },
    { tools: ["bash"], schema: fields({ cmd: string }), sent: '{"cmd":["ls -l"]}', ran: { cmd: "ls -l" } },
    { schema, sent: '{"path":["a.md","b.md"]}', ran: "bounces" },
    { schema, sent: '{"path":[]}', ran: "bounces" },
  ],
});
