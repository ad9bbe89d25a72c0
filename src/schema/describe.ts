import { escapeMarkup } from "../../prompts/neutralise.js";
import type { SchemaNode } from "./node.js";

const MAX_LISTED = 24;
const MAX_DEPTH = 3;
const MAX_LENGTH = 700;

/** A bounded list, with the count of what was left out. */
export function listed<T>(items: readonly T[], show: (item: T) => string, separator = ", ", most = MAX_LISTED): string {
  const rest = items.length > most ? [`… (+${items.length - most})`] : [];
  return [...items.slice(0, most).map(show), ...rest].join(separator);
}

export const literal = (value: unknown): string => escapeMarkup(JSON.stringify(value) ?? "null", 200);

/** Such as "string|null": only JSON's own words, so it can go in an event. */
export const kindsLabel = ({ kinds }: SchemaNode): string => (kinds ? [...kinds].join("|") || "nothing" : "any");

/** `path: string, limit?: integer` */
export function describeFields(node: SchemaNode, depth = 0): string {
  // Required fields come first, so that they survive the cut.
  const keys = [...new Set([...node.required, ...node.properties.keys()])];
  const show = (key: string) =>
    `${escapeMarkup(key, 48)}${node.required.has(key) ? "" : "?"}: ${describe(node.field(key), depth + 1)}`;
  return listed(keys, show, ", ", depth === 0 ? 40 : 12);
}

/** A node's type on one bounded line, in TypeScript's notation. */
export function describe(node: SchemaNode, depth = 0): string {
  if (node.members?.length) return listed(node.members, literal, " | ");
  if (depth > MAX_DEPTH) return kindsLabel(node);
  if (node.branches.length > 0) {
    const alternatives = node.branches
      .slice(0, 8)
      .map((branch) => describe(branch, depth + (branch.branches.length ? 1 : 0)));
    return escapeMarkup([...new Set(alternatives)].join(" | "), MAX_LENGTH);
  }
  if (node.kind === "array" && node.tupleLength > 0) {
    const slots = Array.from({ length: node.tupleLength }, (_, slot) => node.item(slot));
    return `[${listed(slots, (slot) => describe(slot, depth + 1), ", ", 8)}]`;
  }
  if (node.kind === "array") {
    const item = describe(node.item(0), depth + 1);
    return /^\w+$|^\{[^|]*\}$/.test(item) ? `${item}[]` : `(${item})[]`;
  }
  const hasFields = node.takes("object") && node.properties.size + node.required.size > 0;
  return hasFields ? escapeMarkup(`{${describeFields(node, depth)}}`, MAX_LENGTH) : kindsLabel(node);
}

/** `minimum 1, maximum 50`, in the schema's own keywords. */
export function describeConstraints(node: SchemaNode): string {
  const show = ([keyword, value]: readonly [string, unknown]) => {
    if (value instanceof RegExp) return `${keyword} ${literal(value.source)}`;
    return typeof value === "number" ? `${keyword} ${value}` : keyword;
  };
  return listed(
    node.constraints.filter(([keyword]) => keyword !== "enum"),
    show,
  );
}
