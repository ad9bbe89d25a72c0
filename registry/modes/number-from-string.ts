import { fields, integer, number } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { quotedNumberAt } from "../numbers.js";

const schema = fields({ limit: integer });

export const numberFromString = defineMode<string>({
  name: "numberFromString",
  summary: "A quoted number becomes the number.",
  evidence: "It follows JSON's grammar, a double holds it unchanged, and its dot cannot mark thousands.",
  ...quotedNumberAt("field"),
  cases: [
    { schema, sent: '{"limit":"42"}', ran: { limit: 42 } },
    { schema: fields({ ratio: number }), sent: '{"ratio":"-1.50e1"}', ran: { ratio: -15 } },
    { schema: fields({ sum: number }), sent: '{"sum":"1.500"}', ran: "bounces" },
    ...["4.5", "0x10", "007", "1,000", "2.000", "5s", "9007199254740993", "1e999"].map(
      (text) => ({ schema, sent: `{"limit":"${text}"}`, ran: "bounces" }) as const,
    ),
  ],
});
