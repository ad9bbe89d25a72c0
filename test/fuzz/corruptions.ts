const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Past 2^53 a double's shortest digits may be an integer that it does not hold. Quoted, those rightly bounce. */
const printsAsAnotherInteger = (value) => /^-?\d+$/.test(String(value)) && BigInt(String(value)) !== BigInt(value);

export function python(value) {
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (isObject(value))
    return `{${Object.entries(value)
      .map(([key, field]) => `${python(key)}: ${python(field)}`)
      .join(", ")}}`;
  if (typeof value === "string") return `'${value.replace(/[\\']/g, "\\$&").replaceAll("\n", "\\n")}'`;
  return value === null ? "None" : typeof value === "boolean" ? (value ? "True" : "False") : JSON.stringify(value);
}

/** Applies, anywhere in a valid value, faults that have exactly one repair. */
export function corrupted(value, schema, roll, isField = false) {
  let inner = value;
  if (schema.type === "array") inner = value.map((item) => corrupted(item, schema.items, roll));
  if (schema.type === "object") {
    const entries = Object.entries(
      mapValues(value, (field, key) => corrupted(field, schema.properties[key], roll, true)),
    );
    const absent = Object.keys(schema.properties).filter((key) => !Object.hasOwn(value, key) && roll(3) === 0);
    const respelled = entries.map(([key, field]) => [
      roll(4) === 0 ? key.replace(/^./, (first) => first.toUpperCase()) : key,
      field,
    ]);
    inner = Object.fromEntries([...respelled, ...absent.map((key) => [key, null])]);
  }
  if (roll(2) === 0) return inner;
  if (schema.enum) return ` ${value.toUpperCase().replace("_", "-")}`;
  if (schema.type === "string") return [value];
  if (typeof value !== "object") return roll(2) === 0 && !printsAsAnotherInteger(value) ? String(value) : [value];
  const isLoneScalar =
    isField &&
    schema.type === "array" &&
    value.length === 1 &&
    value[0] !== 0 &&
    typeof value[0] !== "object" &&
    typeof value[0] !== "string";
  return isLoneScalar ? value[0] : roll(2) === 0 ? JSON.stringify(inner) : python(inner);
}

const WRITINGS = [
  (value) => JSON.stringify(value),
  (value) => JSON.stringify(value, undefined, 2),
  python,
  (value) => `\`\`\`json\n${JSON.stringify(value)}\n\`\`\``,
  (value) => `${JSON.stringify(value)}</tool_call>`,
  (value) => JSON.stringify(JSON.stringify(value)),
];

export const written = (value, roll) => WRITINGS[roll(WRITINGS.length)](value);

/** Changes a value at random, with no promise that it can be repaired. */
export function mangled(value, roll) {
  if (roll(5) === 0)
    return [
      null,
      "",
      {},
      [],
      [value],
      JSON.stringify(value),
      "None",
      1.5,
      { item: value },
      { args: value },
      "1, 2",
      true,
    ][roll(12)];
  if (Array.isArray(value)) return value.map((item) => mangled(item, roll));
  return isObject(value)
    ? { ...mapValues(value, (field) => mangled(field, roll)), ...(roll(8) === 0 && { Title: "1" }) }
    : value;
}
