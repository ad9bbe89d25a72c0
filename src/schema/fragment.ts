import { type Fields, isRecord, own } from "../../registry/index.js";
import { keysOf, References } from "./references.js";

/** The part of a schema, as its author wrote it, that is nearest to a JSON Pointer into the arguments. */
export function fragmentOf(document: Fields, pointer: string): Fields {
  const references = new References(document);
  const resolved = (schema: Fields): Fields => {
    const target = typeof schema.$ref === "string" ? references.target(schema.$ref, schema) : undefined;
    return isRecord(target) ? target : schema;
  };
  let schema = resolved(document);
  for (const key of keysOf(pointer)) {
    const next = (isRecord(schema.properties) ? own(schema.properties, key) : undefined) ?? schema.items;
    if (!isRecord(next)) break;
    schema = resolved(next);
  }
  return schema;
}
