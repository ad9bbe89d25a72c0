import { fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { isNullWord } from "../spelling.js";

export const nullFromString = defineMode<string>({
  name: "nullFromString",
  summary: '`"null"` or `"None"` becomes null where the field takes null and no such string.',
  evidence: "The field takes null, and no such string.",
  step: "coerce",
  errorSignature: { expected: ["null"], received: ["string"] },
  guard: isNullWord,
  transform: () => null,
  cases: [
    { schema: fields({}, { owner: { type: ["integer", "null"] } }), sent: '{"owner":"null"}', ran: { owner: null } },
    { schema: fields({ owner: { type: ["string", "null"] } }), sent: '{"owner":"null"}', ran: "untouched" },
  ],
});
