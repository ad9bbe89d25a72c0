import { fields, integer, listOf, oneOfWords, string } from "../case-schemas.js";
import { defineMode, type Scene } from "../mode.js";
import { isPathField, mayBeCount } from "../roles.js";
import { isBooleanWord, meansNothing } from "../spelling.js";
import { looksLikePlaceholder } from "../suspect-strings.js";
import { SCALARS, SourceNumber } from "../values.js";
import { withoutSelfLinks } from "./markdown-link-unwrap.js";

/** What one name, path, glob or option is made of. Any other character may be what separates two. */
const TOKEN = /^(?:[A-Za-z]:(?=[\\/]))?[\p{L}\p{M}\p{N}_./\\*?#~%=@-]+(?::\d+|\++)?$/u;
/** Two addresses, hashtags or files run together, a range, or a line break or tab that was escaped twice. */
const JOINED = /@.*@|#.*#|(\.\w{1,5})[^\w.].*\1$|^\d+-\d+$|\w\.\.\w|^[^\\:]+\\[nt]/;
/** A script without case may be one without spaces, in which a phrase looks like a word. A file's name is one thing. */
const UNSPACED_PHRASE = /^(?!.*\.[A-Za-z]\w{0,4}$).*\p{Lo}/u;
const ADDRESS = /^[a-z]+:\/\/(?!.*:\/\/)(?:(?![,;|])[!-~])+$|^[\w.+-]+@[\w.-]+$/;
const MAX_LENGTH = 2048;
/** A number from here on is a year, a port or an id rather than a count. */
const TOO_MANY = 1000;

function isOneString(text: string, scene: Scene): boolean {
  if (text.length > MAX_LENGTH || looksLikePlaceholder(text) || !/[\p{L}\p{N}*.]/u.test(text)) return false;
  // Where the schema asks for addresses, a plain word is a remark in some language.
  if (/^(?:email|uri)$/.test(String(scene.shape.item(0).keyword("format")))) return ADDRESS.test(text);
  // The commas of a glob's braces are its own.
  const plain = (isPathField(scene) ? withoutSelfLinks(text) : text).replace(/\{[\w.,-]+\}/g, "x");
  return ADDRESS.test(text) || (TOKEN.test(plain) && !JOINED.test(plain) && !UNSPACED_PHRASE.test(plain));
}

function isOneItem(value: unknown, scene: Scene): boolean {
  const item = scene.shape.item(0);
  if (item.members) return typeof value !== "string" || item.members.includes(value) || !meansNothing(value);
  // `false`, `0` and `-1` may say that there are no items.
  if (isBooleanWord(String(value))) return item.kinds?.has("boolean") === true;
  if (scene.optional && /^(?:0|-1)$/.test(String(value))) return false;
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
  evidence: "One allowed value, token or address, or a number that is no count.",
  step: "wrap",
  // Not for list items: [1, 2] for a list of lists could be [[1], [2]] or [[1, 2]].
  errorSignature: { expected: ["array"], received: SCALARS, where: (site) => site.position === "field" },
  guard: isOneItem,
  transform: (value, { digits }) => [digits === undefined ? value : new SourceNumber(digits)],
  cases: [
    ...["*.{c,h}", "größe.txt", "報告.txt", "a+b@x.org", "https://x.org/?a=1&b=2", "C:\\Work"].map(wraps),
    ...["*.c, *.h", "build dist", "a and b", "a|b", "a;b", "a:b", "甲，乙", "a\tb", "a@x.org/b@x.org"].map(bounces),
    ...["", " ", "-", "n/a", "undefined", "string", "<glob>", "'a'", "<item>a</item>", false].map(bounces),
    ...["#a#b", "a\\nb", "False", "Not Applicable"].map(bounces),
    ...["Ann Bob", "无", "なし", "张三和李四", "甲.md和乙.md", "a.c/b.c", "1-5", "a..z", "a\\tb"].map(bounces),
    { schema: fields({ cc: listOf({ ...string, format: "email" }) }), sent: '{"cc":"keine"}', ran: "bounces" },
    bounces("https://x.org、y.org"),
    { schema: fields({}, { cc: listOf(string) }), sent: '{"cc":"0"}', ran: "bounces" },
    { schema: fields({}, { ids: listOf(integer) }), sent: '{"ids":-1}', ran: "bounces" },
    { schema, sent: '{"globs":1.50}', ran: { globs: ["1.50"] } },
    { schema: fields({ to: listOf(oneOfWords("a, b")) }), sent: '{"to":"a, b"}', ran: { to: ["a, b"] } },
    { schema: fields({ ids: listOf(integer) }), sent: '{"ids":5}', ran: { ids: [5] } },
    { schema: fields({ columns: listOf(string) }), sent: '{"columns":3}', ran: "bounces" },
    { schema: fields({ rows: listOf(integer) }), sent: '{"rows":5}', ran: "bounces" },
    { schema: fields({ rows: listOf(listOf(integer)) }), sent: '{"rows":[1,2]}', ran: "bounces" },
    { schema: fields({ paths: listOf(string) }), sent: '{"paths":"Music Videos"}', ran: "bounces" },
  ],
});
