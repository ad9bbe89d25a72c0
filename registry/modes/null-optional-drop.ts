import { fields, integer, string } from "../case-schemas.js";
import { ABSENT, defineMode } from "../mode.js";
import { KINDS } from "../values.js";

const schema = fields({ path: string }, { limit: integer, due: { type: ["string", "null"] } });

export const nullOptionalDrop = defineMode<null>({
  name: "nullOptionalDrop",
  summary: "Null for an optional field that rejects null is left out.",
  evidence: 'The field is optional and takes no null, so null cannot mean "clear it".',
  step: "drop",
  errorSignature: { expected: KINDS, received: ["null"], where: (site) => site.optional },
  guard: (value) => value === null,
  transform: () => ABSENT,
  cases: [
    { schema, sent: '{"path":"a","limit":null}', ran: { path: "a" } },
    { schema, sent: '{"path":"a","limit":null,"due":null}', ran: { path: "a", due: null } },
    { schema, sent: '{"path":null}', ran: "bounces" },
  ],
});
