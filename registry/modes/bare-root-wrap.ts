import { fields, listOf, string } from "../case-schemas.js";
import { targetsOf } from "../keys.js";
import { defineMode, type Site, UNCERTAIN } from "../mode.js";
import { primaryField } from "../roles.js";
import { isQuoted, TEMPLATE_TOKEN } from "../spelling.js";
import { isRecord } from "../values.js";
import { holdsArguments } from "../wrappers.js";

/** `path: a.md`, `read_file(a.md)` or leaked markup is a whole call in another notation, not one field's value. */
function mayBeCall(text: string, { shape, tool }: Site): boolean {
  const [, word = "", mark] = /^\W{0,3}([\w.-]{1,64})["']?\s*([:=(>])/.exec(text) ?? [];
  return TEMPLATE_TOKEN.test(text) || (mark === "(" ? word === tool.name : targetsOf(word, shape, tool).length > 0);
}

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
  guard: (value, scene) =>
    typeof value === "string" || !value.some((item) => isRecord(item) && holdsArguments(item, scene)),
  transform: (value, scene) =>
    typeof value === "string" && (isQuoted(value) || mayBeCall(value, scene))
      ? UNCERTAIN
      : { [primaryField(scene) ?? ""]: value },
  cases: [
    { schema: fields({ query: string }), sent: '"tide times"', ran: { query: "tide times" } },
    { schema: fields({ tags: listOf(string) }), sent: '["a","b"]', ran: { tags: ["a", "b"] } },
    { schema: fields({}, { dir: string }), options: { primaryField: "dir" }, sent: '"src"', ran: { dir: "src" } },
    { schema: fields({ from: string, to: string }), sent: '"a.md"', ran: "bounces" },
    { schema: fields({ query: string }), sent: "tide times", ran: "bounces" },
    { schema: fields({ query: string }), sent: '"query=tide times"', ran: "bounces" },
    { schema: fields({ query: string }), sent: JSON.stringify('"tide times"'), ran: "bounces" },
  ],
});
