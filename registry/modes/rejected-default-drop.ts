import { fields, oneOfWords } from "../case-schemas.js";
import { ABSENT, defineMode } from "../mode.js";
import { KINDS, SCALARS } from "../values.js";

const schema = fields({}, { genre: { ...oneOfWords("jazz", "folk"), default: "any" } });

export const rejectedDefaultDrop = defineMode({
  name: "rejectedDefaultDrop",
  summary: "An optional field's own default, which its schema rejects, is left out so that the default applies.",
  evidence: "The value is exactly the declared default.",
  step: "drop",
  errorSignature: {
    expected: KINDS,
    received: SCALARS,
    where: ({ optional, shape }) =>
      optional && shape.keyword("default") !== undefined && !shape.accepts(shape.keyword("default")),
  },
  guard: (value, { shape }) => value === shape.keyword("default"),
  transform: () => ABSENT,
  cases: [
    { schema, sent: '{"genre":"any"}', ran: {} },
    { schema, sent: '{"genre":"rock"}', ran: "bounces" },
  ],
});
