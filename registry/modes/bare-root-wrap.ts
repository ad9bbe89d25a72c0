import { fields, listOf, string } from "../case-schemas.js";
import { defineMode, type Site, UNCERTAIN } from "../mode.js";
import { holdsFreeText, isPathField, primaryField } from "../roles.js";
import { isQuoted, TEMPLATE_TOKEN } from "../spelling.js";
import { looksLikePlaceholder } from "../suspect-strings.js";
import { isRecord } from "../values.js";
import { holdsArguments, labelsField } from "../wrappers.js";

/** `path: a.md`, `read_file(a.md)` or leaked markup is a whole call in another notation, not one field's value. */
function mayBeCall(text: string, site: Site): boolean {
  const { shape, tool } = site;
  const namesTool = text === tool.name || text.includes(`${tool.name}(`);
  return TEMPLATE_TOKEN.test(text) || namesTool || shape.declares(text) || labelsField(text, site);
}

function isOneValue(value: string | unknown[], scene: Site, key: string): boolean {
  const { shape, tool } = scene;
  if (typeof value !== "string") {
    // Beside other fields, the items may be one argument each.
    return value.length === 1 || value.every(isRecord) || shape.properties.size === 1 || "primaryField" in tool.options;
  }
  const field = shape.properties.get(key) ?? shape;
  if (isPathField({ tool, key, shape: field }) && /[\s,]/.test(value)) return false;
  // `user_id=5` gives a value to some field, if not to one of this tool's.
  if (!holdsFreeText(key) && /^[\p{L}_]+(?:=|: )/u.test(value)) return false;
  return value.trim() !== "" && !looksLikePlaceholder(value) && !isQuoted(value) && !mayBeCall(value, scene);
}

export const bareRootWrap = defineMode<string | unknown[]>({
  name: "bareRootWrap",
  summary: "A quoted string or a list in place of the arguments goes to the only required field, or the primary one.",
  evidence: "One field can take it, and it is no placeholder, call or list of arguments.",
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
  transform(value, scene) {
    const key = primaryField(scene) ?? "";
    return isOneValue(value, scene, key) ? { [key]: value } : UNCERTAIN;
  },
  cases: [
    { schema: fields({ query: string }), sent: '"tide times"', ran: { query: "tide times" } },
    { schema: fields({ tags: listOf(string) }), sent: '["a","b"]', ran: { tags: ["a", "b"] } },
    { schema: fields({}, { dir: string }), options: { primaryField: "dir" }, sent: '"src"', ran: { dir: "src" } },
    { schema: fields({ from: string, to: string }), sent: '"a.md"', ran: "bounces" },
    { schema: fields({ query: string }), sent: "tide times", ran: "bounces" },
    { schema: fields({ query: string }), sent: '"query=tide times"', ran: "bounces" },
    { schema: fields({ query: string }), sent: JSON.stringify('"tide times"'), ran: "bounces" },
    { schema: fields({ query: string }, { site: string }), sent: '"tides, site=x.org"', ran: "bounces" },
    { schema: fields({ id: string }), sent: '"user_id=5"', ran: "bounces" },
    { schema: fields({ id: string }), sent: '"order: 5"', ran: "bounces" },
    { schema: fields({ content: string }), sent: '"undefined"', ran: "bounces" },
    { schema: fields({ path: string }), sent: '"the old logs"', ran: "bounces" },
    { schema: fields({ from: listOf(string) }, { to: string }), sent: '["a","b"]', ran: "bounces" },
  ],
});
