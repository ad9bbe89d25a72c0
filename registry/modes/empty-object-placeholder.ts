import { fields, integer, listOf, string } from "../case-schemas.js";
import { ABSENT, defineMode, UNCERTAIN } from "../mode.js";
import { hasDefault } from "../roles.js";
import { isEmptyRecord, SCALARS } from "../values.js";

export const emptyObjectPlaceholder = defineMode({
  name: "emptyObjectPlaceholder",
  summary: "`{}` for an optional value or list is left out.",
  evidence: "The field is optional, with no default that would take its place.",
  step: "drop",
  errorSignature: { expected: [...SCALARS, "array"], received: ["object"] },
  guard: isEmptyRecord,
  transform: (_, { optional, shape }) => (optional && !hasDefault(shape) ? ABSENT : UNCERTAIN),
  cases: [
    { schema: fields({}, { page: integer, tags: listOf(string) }), sent: '{"page":{},"tags":{}}', ran: {} },
    { schema: fields({ rows: listOf(fields({})) }), sent: '{"rows":{}}', ran: "bounces" },
    { schema: fields({}, { notify: { ...listOf(string), default: ["all"] } }), sent: '{"notify":{}}', ran: "bounces" },
  ],
});
