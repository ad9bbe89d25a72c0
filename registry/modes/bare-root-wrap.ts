import { fields, listOf, string } from "../case-schemas.js";
import { speaksOf } from "../keys.js";
import { defineMode, type Site } from "../mode.js";
import { onlyOne } from "../values.js";

const primaryField = ({ tool, shape }: Site) => tool.options.primaryField ?? onlyOne([...shape.required]);

export const bareRootWrap = defineMode<string | unknown[]>({
  name: "bareRootWrap",
  summary: "A quoted string or a list in place of the arguments goes to the only required field, or the primary one.",
  step: "wrap",
  // Not a bare number: nothing shows whether 12 is whole or the start of 1234.
  errorSignature: {
    expected: ["object"],
    received: ["string", "array"],
    where: (site) => site.position === "root" && primaryField(site) !== undefined,
  },
  // A list of whole argument objects is a list of calls, not one field's value.
  guard: (value, { shape, tool }) => typeof value === "string" || !value.some((item) => speaksOf(item, shape, tool)),
  transform: (value, scene) => ({ [primaryField(scene) ?? ""]: value }),
  cases: [
    { schema: fields({ query: string }), sent: '"tide times"', ran: { query: "tide times" } },
    { schema: fields({ tags: listOf(string) }), sent: '["a","b"]', ran: { tags: ["a", "b"] } },
    { schema: fields({}, { dir: string }), options: { primaryField: "dir" }, sent: '"src"', ran: { dir: "src" } },
    { schema: fields({ from: string, to: string }), sent: '"a.md"', ran: "bounces" },
    { schema: fields({ query: string }), sent: "tide times", ran: "bounces" },
  ],
});
