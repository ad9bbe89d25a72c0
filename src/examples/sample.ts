import { isDeepStrictEqual } from "node:util";
import { type Fields, isRecord } from "../../registry/index.js";
import { catalogueOf } from "../repair/catalogue.js";
import { compileTool } from "../repair/compiled-tool.js";
import type { Tool } from "../repair/types.js";
import type { SchemaNode } from "../schema/node.js";

/** A request in a person's words, with the one call that is right for it. */
export interface Sample {
  readonly tool: Tool;
  readonly request: string;
  readonly arguments: Fields;
}

/** One string, number or boolean of a call. */
export interface Value {
  readonly path: string;
  /** The field's key. A list item has the key of its list. */
  readonly key: string;
  readonly value: unknown;
  readonly optional: boolean;
  /** The values that the schema allows here, if it lists them. */
  readonly members: readonly unknown[] | undefined;
}

function valuesAt(node: SchemaNode, at: Omit<Value, "members">): Value[] {
  const { path, value, optional } = at;
  if (optional && (value === null || isDeepStrictEqual(value, node.keyword("default")))) return [];
  const shape = node.branches.find((branch) => branch.accepts(value)) ?? node;
  if (Array.isArray(value)) {
    return value.flatMap((item, index) =>
      valuesAt(shape.item(index), { ...at, path: `${path}/${index}`, value: item, optional: false }),
    );
  }
  if (isRecord(value)) {
    return Object.entries(value).flatMap(([key, field]) =>
      valuesAt(shape.field(key), { path: `${path}/${key}`, key, value: field, optional: !shape.required.has(key) }),
    );
  }
  const asksNothing = optional && (value === "" || value === false) && node.keyword("default") === undefined;
  return asksNothing ? [] : [{ ...at, members: shape.members }];
}

/** What a call asks for. An optional field that is empty, or holds its default, asks for nothing. */
export function valuesOf({ tool, arguments: value }: Omit<Sample, "request">): Value[] {
  const { strict } = compileTool(tool, {}, catalogueOf(undefined));
  return valuesAt(strict, { path: "", key: "", value, optional: false });
}

/** A sentence does not show whether its capitals and its last full stop belong to a value. */
const comparable = (value: unknown) =>
  typeof value === "string" ? value.trim().toLowerCase().replace(/\.$/, "") : value;

/** Whether other arguments for a sample's tool ask for the same thing. */
export function asksTheSame({ tool, arguments: expected }: Sample, given: Fields): boolean {
  const byPath = (fields: Fields) =>
    new Map(valuesOf({ tool, arguments: fields }).map(({ path, value }) => [path, comparable(value)]));
  return isDeepStrictEqual(byPath(expected), byPath(given));
}
