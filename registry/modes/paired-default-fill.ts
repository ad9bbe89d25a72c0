import { fields, integer } from "../case-schemas.js";
import { defineMode, type ToolOptions } from "../mode.js";
import { type Fields, own } from "../values.js";

/** The values that the fields which were sent imply, and that are absent. */
export function impliedValues(sent: Fields, { pairedDefaults = {} }: ToolOptions): [string, unknown][] {
  return Object.entries(pairedDefaults)
    .filter(([trigger]) => (own(sent, trigger) ?? null) !== null)
    .flatMap(([, implied]) => Object.entries(implied))
    .filter(([key]) => !Object.hasOwn(sent, key));
}

const schema = fields({}, { offset: integer, limit: integer });
const options = { pairedDefaults: { offset: { limit: 200 } } };

export const pairedDefaultFill = defineMode<Fields>({
  name: "pairedDefaultFill",
  summary: "Opt-in by `pairedDefaults`: a field that came without its partner gets the configured value for it.",
  evidence: "`pairedDefaults` gives the value.",
  step: "choose",
  onValid: true,
  errorSignature: {
    expected: ["object"],
    received: ["object"],
    where: ({ position, tool }) => position === "root" && tool.options.pairedDefaults !== undefined,
  },
  guard: (sent, { tool }) => impliedValues(sent, tool.options).length > 0,
  transform: (sent, { tool }) => ({
    ...sent,
    ...structuredClone(Object.fromEntries(impliedValues(sent, tool.options))),
  }),
  cases: [
    { schema, options, sent: '{"offset":40}', ran: { offset: 40, limit: 200 } },
    { schema, options, sent: '{"offset":40,"limit":null}', ran: { offset: 40, limit: 200 } },
    { schema, options, sent: '{"offset":40,"limit":5}', ran: "untouched" },
    { schema, sent: '{"offset":40}', ran: "untouched" },
  ],
});
