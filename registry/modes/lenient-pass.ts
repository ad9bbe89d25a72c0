import { fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";

const schema = fields({ title: { type: "string", maxLength: 3 } });
const options = { lenient: true };

export const lenientPass = defineMode({
  name: "lenientPass",
  summary: "Opt-in by `lenient`: a value outside a length, range or pattern runs as sent, for the tool to judge.",
  evidence: "`lenient` is set.",
  step: "lenient",
  cases: [
    { schema, options, sent: '{"title":"Dune"}', ran: { title: "Dune" } },
    { schema, options, sent: '{"title":true}', ran: "bounces" },
    { schema, sent: '{"title":"Dune"}', ran: "bounces" },
  ],
});
