import { fields, integer, listOf } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { quotedNumberAt } from "../numbers.js";

const schema = fields({ ids: listOf(integer) });

export const stringifiedNumberInArray = defineMode<string>({
  name: "stringifiedNumberInArray",
  summary: "Quoted numbers in a list of numbers become numbers.",
  evidence: "As for `numberFromString`, in every item.",
  ...quotedNumberAt("item"),
  cases: [
    { schema, sent: '{"ids":["1",2]}', ran: { ids: [1, 2] } },
    { schema, sent: '{"ids":["1","two"]}', ran: "bounces" },
    { schema, sent: '{"ids":["1",null]}', ran: "bounces" },
  ],
});
