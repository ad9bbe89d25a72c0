import { fields, oneOfWords } from "../case-schemas.js";
import { defineMode, type Shape, UNCERTAIN } from "../mode.js";
import { fold } from "../spelling.js";
import { onlyOne } from "../values.js";

/** `open`, `OPEN`, `Open` or `OnHold`, but not `mAh` or `MBps`. */
const WORD = /^(?:\p{Lu}+|\p{Ll}+|\p{Lu}?\p{Ll}{2,}(?:\p{Lu}\p{Ll}+)*\p{Lu}*|(?:\p{Lu}\p{Ll}+)+)$/u;
const MAX_LENGTH = 256;

const casedRuns = (text: string): string[] => text.match(/[\p{Lu}\p{Ll}]+/gu) ?? [];

/** In a word, case is style. In a symbol or a unit, such as `1m` and `1M`, it is the meaning. */
function isWords(text: string): boolean {
  const runs = casedRuns(text);
  return runs.some((run) => run.length > 2) && runs.every((run) => WORD.test(run));
}

/** In a format such as `dd.MM.yyyy`, every mark and capital counts. */
const isFormat = (text: string): boolean => /(\p{L})\1{3}|^(\p{L})\2\W(\p{L})\3/u.test(text);

/** Beside `kbps` or `bar`, the first letter of `mbps` or `mbar` is a metric prefix. */
function isPrefixedUnit(member: string, members: readonly unknown[]): boolean {
  const unitOf = (text: unknown) => /^[nmkgtp]?(.*)/s.exec(String(text).toLowerCase())?.[1];
  return members.some((other) => fold(String(other)) !== fold(member) && unitOf(other) === unitOf(member));
}

function isSpellingOf(member: string, sent: string, members: readonly unknown[]): boolean {
  // Where a value is all marks or white space, those are not padding.
  if (fold(member) !== fold(sent) || !/[\p{L}\p{N}]/u.test(member)) return false;
  if (isFormat(member)) return member === sent.trim();
  if (casedRuns(member).join("") === casedRuns(sent).join("")) return true;
  return isWords(member) && isWords(sent) && !isPrefixedUnit(member, members);
}

function membersSpelled(value: string | boolean, { members = [] }: Shape): unknown[] {
  const sent = String(value);
  return sent.length > MAX_LENGTH
    ? []
    : members.filter((member) => typeof member === "string" && isSpellingOf(member, sent, members));
}

const schema = fields({ state: oneOfWords("open", "on_hold", "A") });

export const enumCaseNormalize = defineMode<string | boolean>({
  name: "enumCaseNormalize",
  summary: "A value that differs from one allowed value only in case, padding or separators becomes that value.",
  evidence: "One value fits, and case differs only in words, not in a unit or a format.",
  step: "coerce",
  errorSignature: {
    expected: ["string"],
    received: ["string", "boolean"],
    where: (site) => site.shape.members !== undefined,
  },
  guard: (value, { shape }) => membersSpelled(value, shape).length > 0,
  transform: (value, { shape }) => onlyOne(membersSpelled(value, shape)) ?? UNCERTAIN,
  cases: [
    { schema, sent: '{"state":" OPEN"}', ran: { state: "open" } },
    { schema, sent: '{"state":"On hold"}', ran: { state: "on_hold" } },
    { schema: fields({ pets: oneOfWords("True", "any") }), sent: '{"pets":true}', ran: { pets: "True" } },
    { schema, sent: '{"state":"opened"}', ran: "bounces" },
    { schema, sent: '{"state":"A-"}', ran: "bounces" },
    { schema: fields({ unit: oneOfWords("Mb", "MB") }), sent: '{"unit":"mb"}', ran: "bounces" },
    { schema: fields({ unit: oneOfWords("mbps", "gbps") }), sent: '{"unit":"MBPS"}', ran: "bounces" },
    { schema: fields({ unit: oneOfWords("bar", "mbar") }), sent: '{"unit":"Mbar"}', ran: "bounces" },
    ...[
      ["dd.mm.yyyy", "dd-mm-yyyy"],
      ["yyyy-mm", "YYYY-MM"],
      ["2h", "2H"],
      ["mW", "MW"],
      ["Mbps", "MBps"],
      ["m", "M"],
      [" ", "\t"],
      [",", ", "],
    ].map(
      ([member = "", unit]) =>
        ({ schema: fields({ unit: oneOfWords(member) }), sent: JSON.stringify({ unit }), ran: "bounces" }) as const,
    ),
  ],
});
