import type { ToolOptions } from "../../registry/index.js";

/** The fields that a tool's options name and its schema nowhere mentions: most likely misspelt. */
export function strayOptionFields(options: ToolOptions, jsonSchema: object): string[] {
  const {
    aliases = {},
    valueAliases = {},
    primaryField = [],
    shellFields = [],
    pathFields = [],
    clamp = [],
    pairedDefaults = {},
  } = options;
  const paired = [pairedDefaults, ...Object.values(pairedDefaults)].flatMap(Object.keys);
  const named = [
    Object.values(aliases),
    Object.keys(valueAliases),
    primaryField,
    shellFields,
    pathFields,
    clamp,
    paired,
  ].flat();
  const schemaText = named.length > 0 ? JSON.stringify(jsonSchema) : "";
  return [...new Set(named)].filter((field) => !schemaText.includes(`${JSON.stringify(field)}:`));
}
