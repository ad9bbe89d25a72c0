import { fields, integer, listOf, number, oneOfWords } from "../case-schemas.js";
import { defineMode, type Scene, UNCERTAIN } from "../mode.js";
import { meansNothing } from "../spelling.js";

const DELIMITER = /[,;\n] */g;

/** `1,234` and, where fractions are allowed, `1,5` are single numbers in some countries. */
const mayBeOneNumber = (text: string, { shape }: Scene): boolean =>
  /^-?\d{1,3}(?:,\d{2,3})*,\d{3}(?:\.\d+)?$/.test(text) ||
  (/^-?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+$/.test(text) && shape.item(0).kinds?.has("number") === true);

const schema = fields({ days: listOf(oneOfWords("mon", "tue")) });

export const delimitedStringSplit = defineMode<string>({
  name: "delimitedStringSplit",
  summary: "A delimited string for a list is split.",
  evidence: "One kind of delimiter, between numbers, allowed values or matches of a pattern.",
  step: "wrap",
  errorSignature: { expected: ["array"], received: ["string"], where: (site) => site.position === "field" },
  guard: (text, { shape }) => text.search(DELIMITER) >= 0 && !shape.item(0).accepts(text),
  transform(text, scene) {
    // Free text that is merely too long for one item may hold commas of its own.
    const item = scene.shape.item(0);
    const isFreeText = item.kinds?.has("string") && !item.members && item.keyword("pattern") === undefined;
    const parts = text
      .trim()
      .split(DELIMITER)
      .map((part) => part.trim());
    // Two kinds of delimiter, or one with and without a space, are rows and columns, or decimal commas.
    const isFlat = new Set(text.trim().match(DELIMITER)).size === 1;
    return isFreeText || !isFlat || parts.some(meansNothing) || mayBeOneNumber(text.trim(), scene) ? UNCERTAIN : parts;
  },
  cases: [
    { schema, sent: '{"days":"mon, tue"}', ran: { days: ["mon", "tue"] } },
    { schema: fields({ ids: listOf(integer) }), sent: '{"ids":"4,5,6"}', ran: { ids: [4, 5, 6] } },
    { schema, sent: '{"days":"mon, fri"}', ran: "bounces" },
    { schema, sent: '{"days":"mon,"}', ran: "bounces" },
    { schema: fields({ ids: listOf(integer) }), sent: '{"ids":"1,234"}', ran: "bounces" },
    { schema: fields({ ids: listOf(integer) }), sent: '{"ids":"1,5;2,5"}', ran: "bounces" },
    ...["1,5, 2,5", "1,200, 3,400", "1.000,50", "12,34,567"].map(
      (text) => ({ schema: fields({ sums: listOf(number) }), sent: `{"sums":"${text}"}`, ran: "bounces" }) as const,
    ),
  ],
});
