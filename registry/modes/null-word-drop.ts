import { fields, integer, listOf, oneOfWords, string } from "../case-schemas.js";
import { ABSENT, defineMode, type Shape, UNCERTAIN } from "../mode.js";
import { hasDefault } from "../roles.js";
import { meansNothing } from "../spelling.js";
import { KINDS } from "../values.js";

/** Among `all` and `owner`, `None` may be one more choice rather than Python's null. */
const mayBeChoice = (text: string, { members, kinds }: Shape): boolean =>
  text.trim() === "None" && members !== undefined && kinds?.has("string") === true;

const schema = fields({}, { page: integer, tags: listOf(string), access: oneOfWords("read"), note: string });

export const nullWordDrop = defineMode<string>({
  name: "nullWordDrop",
  summary: '`"null"`, `"None"` or `""` for an optional field that rejects it is left out.',
  evidence: "The field is optional with no default, and the word cannot be a choice.",
  step: "drop",
  errorSignature: { expected: KINDS, received: ["string"], where: (site) => site.optional },
  guard: meansNothing,
  transform: (text, { shape }) => (hasDefault(shape) || mayBeChoice(text, shape) ? UNCERTAIN : ABSENT),
  cases: [
    { schema, sent: '{"page":"None"}', ran: {} },
    { schema, sent: '{"tags":"","note":""}', ran: { note: "" } },
    { schema, sent: '{"access":"none"}', ran: "bounces" },
    { schema: fields({ page: integer }), sent: '{"page":""}', ran: "bounces" },
    { schema, sent: '{"access":" "}', ran: "bounces" },
    { schema: fields({}, { share: oneOfWords("team", "public") }), sent: '{"share":"None"}', ran: "bounces" },
    { schema: fields({}, { limit: { ...integer, default: 10 } }), sent: '{"limit":"None"}', ran: "bounces" },
    {
      schema: fields({}, { skip: { ...listOf(string), description: "Default: tests" } }),
      sent: '{"skip":""}',
      ran: "bounces",
    },
  ],
});
