import { fields, integer, listOf, oneOfWords, string } from "../case-schemas.js";
import { defineMode, type Scene } from "../mode.js";
import { isPathField, mayBeCount } from "../roles.js";
import { meansNothing } from "../spelling.js";
import { looksLikePlaceholder } from "../suspect-strings.js";
import { SCALARS, SourceNumber } from "../values.js";
import { withoutSelfLinks } from "./markdown-link-unwrap.js";

/** What one name, path, glob or option is made of. Any other character may be what separates two. */
const TOKEN = /^(?:[A-Za-z]:(?=[\\/]))?[\p{L}\p{M}\p{N}_./\\*?#~%=@-]+(?::\d+|\++)?$/u;
/** Two addresses or hashtags run together, or a line break that was escaped twice. */
const JOINED = /@.*@|#.*#|^[^\\:]+\\n/;
const ADDRESS = /^[a-z]+:\/\/(?!.*:\/\/)[^\s,;|]+$|^[\w.+-]+@[\w.-]+$/;
const PROPER_NAME = /^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+){1,3}$/u;
/** A number from here on is a year, a port or an id rather than a count. */
const TOO_MANY = 1000;

function isOneString(text: string, scene: Scene): boolean {
  if (looksLikePlaceholder(text) || !/[\p{L}\p{N}*.]/u.test(text)) return false;
  // The commas of a glob's braces are its own.
  const plain = (isPathField(scene) ? withoutSelfLinks(text) : text).replace(/\{[\w.,-]+\}/g, "x");
  const isToken = TOKEN.test(plain) && !JOINED.test(plain);
  return isToken || ADDRESS.test(text) || (PROPER_NAME.test(text) && !isPathField(scene));
}

function isOneItem(value: unknown, scene: Scene): boolean {
  const item = scene.shape.item(0);
  if (item.members) return typeof value !== "string" || item.members.includes(value) || !meansNothing(value);
  // `false` and `0` may say that there are no items.
  if (/^(?:true|false)$/i.test(String(value))) return item.kinds?.has("boolean") === true;
  if (value === 0 && scene.optional) return false;
  const isNumber = typeof value === "number" || item.kinds?.has("integer") || item.kinds?.has("number");
  if (isNumber && mayBeCount(scene.key) && Number.isInteger(Number(value)) && Number(value) < TOO_MANY) return false;
  return typeof value !== "string" || isOneString(value, scene);
}

const schema = fields({ globs: listOf(string) });
const wraps = (text: string) => ({ schema, sent: JSON.stringify({ globs: text }), ran: { globs: [text] } });
const bounces = (value: unknown) => ({ schema, sent: JSON.stringify({ globs: value }), ran: "bounces" }) as const;

export const bareScalarWrap = defineMode({
  name: "bareScalarWrap",
  summary: "One value for a list is wrapped in a list.",
  evidence: "One allowed value, token, address or proper name, or a number that is no count.",
  step: "wrap",
  // Not for list items: [1, 2] for a list of lists could be [[1], [2]] or [[1, 2]].
  errorSignature: { expected: ["array"], received: SCALARS, where: (site) => site.position === "field" },
  guard: isOneItem,
  transform: (value, { digits }) => [digits === undefined ? value : new SourceNumber(digits)],
  cases: [
    ...["*.{c,h}", "größe.txt", "New York", "a+b@x.org", "https://x.org/?a=1&b=2", "C:\\Work"].map(wraps),
    ...["*.c, *.h", "build dist", "a and b", "a|b", "a;b", "a:b", "甲，乙", "a\tb", "a@x.org/b@x.org"].map(bounces),
    ...["", " ", "-", "n/a", "undefined", "string", "<glob>", "'a'", "<item>a</item>", false].map(bounces),
    ...["#a#b", "a\\nb", "False", "Not Applicable"].map(bounces),
    { schema, sent: '{"globs":1.50}', ran: { globs: ["1.50"] } },
    { schema: fields({ to: listOf(oneOfWords("a, b")) }), sent: '{"to":"a, b"}', ran: { to: ["a, b"] } },
    { schema: fields({ ids: listOf(integer) }), sent: '{"ids":5}', ran: { ids: [5] } },
    { schema: fields({ columns: listOf(string) }), sent: '{"columns":3}', ran: "bounces" },
    { schema: fields({ rows: listOf(integer) }), sent: '{"rows":5}', ran: "bounces" },
    { schema: fields({ rows: listOf(listOf(integer)) }), sent: '{"rows":[1,2]}', ran: "bounces" },
    { schema: fields({ paths: listOf(string) }), sent: '{"paths":"Music Videos"}', ran: "bounces" },
  ],
});
