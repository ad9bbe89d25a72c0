import { fields, integer, listOf, oneOfWords, string } from "../case-schemas.js";
import { ABSENT, defineMode } from "../mode.js";
import { meansNothing } from "../spelling.js";
import { KINDS } from "../values.js";

const schema = fields({}, { page: integer, tags: listOf(string), access: oneOfWords("read"), note: string });

export const nullWordDrop = defineMode<string>({
  name: "nullWordDrop",
  summary: '`"null"`, `"None"` or `""` for an optional field that rejects it is left out.',
  step: "drop",
  errorSignature: { expected: KINDS, received: ["string"], where: (site) => site.optional },
  guard: meansNothing,
  transform: () => ABSENT,
  cases: [
    { schema, sent: '{"page":"None"}', ran: {} },
    { schema, sent: '{"tags":"","note":"null"}', ran: { note: "null" } },
    { schema, sent: '{"access":"none"}', ran: "bounces" },
    { schema: fields({ page: integer }), sent: '{"page":""}', ran: "bounces" },
  ],
});
