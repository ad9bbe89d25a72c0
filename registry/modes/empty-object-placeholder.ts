import { fields, integer, listOf, string } from "../case-schemas.js";
import { ABSENT, defineMode, UNCERTAIN } from "../mode.js";
import { isEmptyRecord, SCALARS } from "../values.js";

export const emptyObjectPlaceholder = defineMode({
  name: "emptyObjectPlaceholder",
  summary: "`{}` for an optional value or list is left out. A required one bounces, since `[]` could wipe state.",
  step: "drop",
  errorSignature: { expected: [...SCALARS, "array"], received: ["object"] },
  guard: isEmptyRecord,
  transform: (_, { optional }) => (optional ? ABSENT : UNCERTAIN),
  cases: [
    { schema: fields({}, { page: integer, tags: listOf(string) }), sent: '{"page":{},"tags":{}}', ran: {} },
    { schema: fields({ rows: listOf(fields({})) }), sent: '{"rows":{}}', ran: "bounces" },
  ],
});
