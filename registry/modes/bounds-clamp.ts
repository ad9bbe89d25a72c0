import { fields } from "../case-schemas.js";
import { defineMode, type Shape } from "../mode.js";

function nearestInBounds(value: number, shape: Shape): number {
  const minimum = Number(shape.keyword("minimum") ?? value);
  const maximum = Number(shape.keyword("maximum") ?? value);
  return value < minimum ? minimum : Math.min(value, maximum);
}

const schema = fields({ limit: { type: "integer", minimum: 1, maximum: 100 } });
const options = { clamp: ["limit"] };

export const boundsClamp = defineMode<number>({
  name: "boundsClamp",
  summary: "Opt-in by `clamp`: a number past its declared minimum or maximum becomes that bound.",
  evidence: "`clamp` names the field.",
  step: "choose",
  errorSignature: {
    expected: ["integer", "number"],
    received: ["integer", "number"],
    where: ({ tool, key }) => tool.options.clamp?.includes(key) === true,
  },
  guard: (value, { shape }) => nearestInBounds(value, shape) !== value,
  transform: (value, { shape }) => nearestInBounds(value, shape),
  cases: [
    { schema, options, sent: '{"limit":500}', ran: { limit: 100 } },
    { schema, options, sent: '{"limit":"0"}', ran: { limit: 1 } },
    { schema, options, sent: '{"limit":2.5}', ran: "bounces" },
    { schema, sent: '{"limit":500}', ran: "bounces" },
  ],
});
