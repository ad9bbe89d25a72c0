import { fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { meansNothing } from "../spelling.js";
import { SCALARS, SourceNumber } from "../values.js";

/** Several quoted parts, lines, file names or addresses may be a list already, and `none` may be an empty one. */
function mayNotBeOneItem(text: string): boolean {
  const trimmed = text.trim();
  if (trimmed.includes("\n") || trimmed.toLowerCase() === "none") return true;
  if (/^["']/.test(trimmed) && /["'] ?, ?["']/.test(trimmed)) return true;
  const parts = trimmed.split(/[,;]/).map((part) => part.trim());
  return parts.length > 1 && parts.every((part) => /[.@/]/.test(part) && !/[\s{}]/.test(part));
}

const schema = fields({ globs: listOf(string) });

export const bareScalarWrap = defineMode({
  name: "bareScalarWrap",
  summary: "One value for a list is wrapped in a list.",
  step: "wrap",
  // Not for list items: [1, 2] for a list of lists could be [[1], [2]] or [[1, 2]].
  errorSignature: { expected: ["array"], received: SCALARS, where: (site) => site.position === "field" },
  guard: (value, { shape }) =>
    typeof value !== "string" ||
    shape.item(0).members?.includes(value) ||
    !(meansNothing(value) || mayNotBeOneItem(value)),
  transform: (value, { digits }) => [digits === undefined ? value : new SourceNumber(digits)],
  cases: [
    { schema, sent: '{"globs":"*.{c,h}"}', ran: { globs: ["*.{c,h}"] } },
    { schema, sent: '{"globs":1.50}', ran: { globs: ["1.50"] } },
    { schema, sent: '{"globs":"Oslo, Norway"}', ran: { globs: ["Oslo, Norway"] } },
    { schema, sent: '{"globs":"*.c, *.h"}', ran: "bounces" },
    { schema, sent: '{"globs":""}', ran: "bounces" },
    { schema, sent: `{"globs":"'a', 'b'"}`, ran: "bounces" },
    { schema: fields({ rows: listOf(listOf(integer)) }), sent: '{"rows":[1,2]}', ran: "bounces" },
  ],
});
