import { fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { meansNothing } from "../spelling.js";
import { SCALARS, SourceNumber } from "../values.js";

/** `"a", "b"` and one item a line are lists already, and `none` may mean an empty one. */
const MAY_NOT_BE_ONE_ITEM = /^\s*["'].*["']\s*,\s*["']|\S[ \t\r]*\n\s*\S|^none$/i;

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
    !(meansNothing(value) || MAY_NOT_BE_ONE_ITEM.test(value)),
  transform: (value, { digits }) => [digits === undefined ? value : new SourceNumber(digits)],
  cases: [
    { schema, sent: '{"globs":"*.{c,h}"}', ran: { globs: ["*.{c,h}"] } },
    { schema, sent: '{"globs":1.50}', ran: { globs: ["1.50"] } },
    { schema, sent: '{"globs":""}', ran: "bounces" },
    { schema, sent: `{"globs":"'a', 'b'"}`, ran: "bounces" },
    { schema: fields({ rows: listOf(listOf(integer)) }), sent: '{"rows":[1,2]}', ran: "bounces" },
  ],
});
