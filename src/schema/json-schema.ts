import { isRecord } from "../../registry/index.js";

interface StandardSchema {
  readonly "~standard": { readonly vendor?: string; readonly jsonSchema?: { input(options: object): object } };
}

const converted = new WeakMap<object, object>();

/** Checks that JSON Schema cannot express are left out: the host's own validator still applies them. */
const CONVERSION = { target: "draft-2020-12", libraryOptions: { unrepresentable: "any", errorMode: "ignore" } };

/** The plain JSON Schema of a tool's input. Throws when a Standard Schema cannot give one. */
export function toJsonSchema(inputSchema: object): object {
  // What Zod's `toJSONSchema` returns carries `~standard` too, and must be taken as written.
  if (!("~standard" in inputSchema) || (isRecord(inputSchema) && "$schema" in inputSchema)) return inputSchema;
  const { vendor, jsonSchema } = (inputSchema as StandardSchema)["~standard"];
  if (!jsonSchema) throw new Error(`this ${vendor} schema offers no JSON Schema; convert it to one first`);
  const schema = converted.get(inputSchema) ?? jsonSchema.input(CONVERSION);
  converted.set(inputSchema, schema);
  return schema;
}
