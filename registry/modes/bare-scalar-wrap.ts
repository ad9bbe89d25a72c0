import { fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode, type Scene } from "../mode.js";
import { isPathField } from "../roles.js";
import { isQuoted, meansNothing } from "../spelling.js";
import { SCALARS, SourceNumber } from "../values.js";

/** Signs that a string is a list already, or means an empty one. */
const LIST_SIGNS = [
  /\n/,
  /^(?:none|undefined)$/i,
  /["'] ?, ?["']|\[["']|["']\]$/,
  /<\/(?:item|element|li|value)>/,
  /\w@\w[^@]{0,256}\w@\w/,
  // A comma with no space after it, as no sentence has.
  /[^\s\d],\S|\d,(?!\d{3}\b)\S/,
];
const NAME_OR_ADDRESS = /\.\w{1,5}$|^\.{0,2}\/|\/$|\w@\w|:\/\//;

function mayNotBeOneItem(text: string, scene: Scene): boolean {
  // The commas of a glob's braces are its own.
  const plain = text.trim().replace(/\{[^{}]*\}/g, "x");
  if (LIST_SIGNS.some((sign) => sign.test(plain))) return true;
  const parts = plain.split(/[,;]/).map((part) => part.trim());
  if (parts.length > 1) return isPathField(scene) || parts.every((part) => /[.@/]/.test(part) && !/\s/.test(part));
  const words = plain.split(/\s+/);
  return words.length > 1 && words.every((word) => NAME_OR_ADDRESS.test(word));
}

const schema = fields({ globs: listOf(string) });

export const bareScalarWrap = defineMode({
  name: "bareScalarWrap",
  summary: "One value for a list is wrapped in a list.",
  step: "wrap",
  // Not for list items: [1, 2] for a list of lists could be [[1], [2]] or [[1, 2]].
  errorSignature: { expected: ["array"], received: SCALARS, where: (site) => site.position === "field" },
  guard: (value, scene) =>
    typeof value !== "string" ||
    scene.shape.item(0).members?.includes(value) ||
    !(meansNothing(value) || isQuoted(value) || mayNotBeOneItem(value, scene)),
  transform: (value, { digits }) => [digits === undefined ? value : new SourceNumber(digits)],
  cases: [
    { schema, sent: '{"globs":"*.{c,h}"}', ran: { globs: ["*.{c,h}"] } },
    { schema, sent: '{"globs":1.50}', ran: { globs: ["1.50"] } },
    { schema, sent: '{"globs":"Oslo, Norway"}', ran: { globs: ["Oslo, Norway"] } },
    { schema, sent: '{"globs":"*.c, *.h"}', ran: "bounces" },
    { schema, sent: '{"globs":""}', ran: "bounces" },
    { schema, sent: `{"globs":"'a', 'b'"}`, ran: "bounces" },
    { schema: fields({ rows: listOf(listOf(integer)) }), sent: '{"rows":[1,2]}', ran: "bounces" },
    { schema, sent: '{"globs":"my notes.txt"}', ran: { globs: ["my notes.txt"] } },
    ...["bug,ui", "a.c b.c", "a@x.org b@x.org", "<item>a</item>", "tags=['a']", "'a'"].map(
      (text) => ({ schema, sent: `{"globs":"${text}"}`, ran: "bounces" }) as const,
    ),
    { schema: fields({ paths: listOf(string) }), sent: '{"paths":"build, dist"}', ran: "bounces" },
  ],
});
