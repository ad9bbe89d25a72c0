import { type Site, UNCERTAIN, type ValueRepair } from "./mode.js";

export const JSON_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
/** In much of the world, `2.500` is over two thousand. As a fraction it would not need its last zero. */
const DOTTED_THOUSANDS = /^-?[1-9]\d{0,2}\.\d\d0$/;
const SHORT_INTEGER = /^-?[1-9]\d{0,14}$/;

/** One spelling for each decimal value: `120.0` and `1.2e2` both give `12e1`. */
function canonical(digits: string): string {
  const [mantissa = "", exponent = "0"] = digits.toLowerCase().split("e");
  const [whole = "", fraction = ""] = mantissa.replace(/^[+-]/, "").split(".");
  const all = whole + fraction;
  const first = all.search(/[1-9]/);
  if (first < 0) return "0";
  let end = all.length;
  while (all[end - 1] === "0") end--;
  return `${all.slice(first, end)}e${Number(exponent) + whole.length - end}`;
}

/** Whether the double nearest to these digits is still the number that was written. */
export function fitsDouble(digits: string): boolean {
  const value = Number(digits);
  if (!Number.isFinite(value)) return false;
  const isLargeInteger = Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (!isLargeInteger && String(value) === digits) return true;
  const written = canonical(digits);
  if (canonical(String(value)) !== written) return false;
  // Past 2^53 a double can print the right digits and still hold another integer.
  return !isLargeInteger || !/^-?\d+$/.test(digits) || BigInt(value) === BigInt(digits);
}

/** The number that a string spells by JSON's grammar, unless a double would change it. */
function numberIn(text: string): number | undefined {
  const digits = text.trim();
  if (SHORT_INTEGER.test(digits)) return Number(digits);
  return JSON_NUMBER.test(digits) && fitsDouble(digits) ? Number(digits) : undefined;
}

/** The repair of a quoted number. Fields and list items are two modes, since models learn them apart. */
export const quotedNumberAt = (position: Site["position"]): ValueRepair<string> => ({
  step: "coerce",
  errorSignature: {
    expected: ["integer", "number"],
    received: ["string"],
    where: (site) => site.position === position,
  },
  guard: (text) => JSON_NUMBER.test(text.trim()),
  transform: (text) => (DOTTED_THOUSANDS.test(text.trim()) ? UNCERTAIN : (numberIn(text) ?? UNCERTAIN)),
});
