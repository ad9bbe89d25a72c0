import { fields, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { fold } from "../spelling.js";
import { SCALARS } from "../values.js";

const FILE_CONTENT = /^(?:(?:file)?contents?|filetext|json)$/;

const schema = fields({ path: string });

export const singleElementUnwrap = defineMode<unknown[]>({
  name: "singleElementUnwrap",
  summary: "A list of one, sent for a single value or object, becomes that value.",
  step: "unwrap",
  errorSignature: { expected: [...SCALARS, "object"], received: ["array"] },
  // A file's content may be meant as the JSON text of that list.
  guard: (list, { key, shape }) =>
    list.length === 1 && list[0] !== null && !(FILE_CONTENT.test(fold(key)) && shape.kinds?.has("string")),
  transform: ([value]) => value,
  cases: [
    { schema, sent: '{"path":["a.md"]}', ran: { path: "a.md" } },
    { schema, sent: '[{"path":"a.md"}]', ran: { path: "a.md" } },
    { tools: ["bash"], schema: fields({ cmd: string }), sent: '{"cmd":["ls -l"]}', ran: { cmd: "ls -l" } },
    { schema, sent: '{"path":["a.md","b.md"]}', ran: "bounces" },
    { schema, sent: '{"path":[]}', ran: "bounces" },
    { schema: fields({ content: string }), sent: '{"content":["a"]}', ran: "bounces" },
  ],
});
