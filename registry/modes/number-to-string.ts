import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";

const schema = fields({ version: string });

export const numberToString = defineMode<number>({
  name: "numberToString",
  summary: "A number for a string becomes its digits, exactly as the model wrote them.",
  evidence: "The raw text shows the digits, or the number is a safe integer.",
  step: "coerce",
  errorSignature: { expected: ["string"], received: ["integer", "number"] },
  guard: Number.isFinite,
  // Without the raw text, 3.1 may have been 3.10 and a long id may have been rounded.
  transform: (value, { digits }) => digits ?? (Number.isSafeInteger(value) ? String(value) : UNCERTAIN),
  cases: [
    { schema, sent: '{"version":2.10}', ran: { version: "2.10" } },
    { schema, sent: '{"version":0042}', ran: { version: "0042" } },
    { schema, sent: '{"version":98765432109876543210}', ran: { version: "98765432109876543210" } },
    { schema, sent: '{"version":1.2.3}', ran: "bounces" },
  ],
});
