import { holdsFreeText } from "../../registry/index.js";

// biome-ignore lint/suspicious/noControlCharactersInRegex: what `\b`, `\t`, `\n`, `\f` and `\r` decode to
const DRIVE_THEN_CONTROL = /^[A-Za-z]:[\x08-\x0d]/;

/** Whether a value holds a path such as `"C:\temp"`, which is legal JSON but decodes to a tab. */
export function holdsMangledPath(value: unknown, key = ""): boolean {
  if (typeof value === "string") return value[1] === ":" && DRIVE_THEN_CONTROL.test(value) && !holdsFreeText(key);
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value)) return value.some((item) => holdsMangledPath(item, key));
  for (const inner in value) if (holdsMangledPath(value[inner as keyof object], inner)) return true;
  return false;
}
