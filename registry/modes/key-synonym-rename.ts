import { fields, listOf, string } from "../case-schemas.js";
import { renamed, synonymsOf, undeclaredKeys } from "../keys.js";
import { defineMode } from "../mode.js";
import type { Fields } from "../values.js";

const schema = fields({ path: string });

export const keySynonymRename = defineMode<Fields>({
  name: "keySynonymRename",
  summary: "A common synonym, the other of singular and plural, or a configured alias becomes the one declared key.",
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.properties.size > 0 },
  guard: (sent, { shape }) => undeclaredKeys(sent, shape).length > 0,
  transform: (sent, { shape, tool }) => renamed(sent, shape, (key) => synonymsOf(key, shape, tool)),
  cases: [
    { schema, sent: '{"file_path":"a"}', ran: { path: "a" } },
    { schema: fields({ entries: listOf(string) }), sent: '{"entry":"a"}', ran: { entries: ["a"] } },
    { schema, options: { aliases: { where: "path" } }, sent: '{"where":"a"}', ran: { path: "a" } },
    { schema, sent: '{"file":"a","filename":"b"}', ran: "bounces" },
    { schema: fields({ file: string }, { dir: string }), sent: '{"path":"a"}', ran: "bounces" },
    { schema: fields({}, { path: string }), sent: '{"file":"a"}', ran: "untouched" },
  ],
});
