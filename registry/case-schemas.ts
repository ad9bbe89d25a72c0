/** Short forms for the schemas in each mode's cases. */
export const string = { type: "string" };
export const integer = { type: "integer" };
export const number = { type: "number" };
export const boolean = { type: "boolean" };
export const listOf = (items: object) => ({ type: "array", items });
export const oneOfWords = (...words: string[]) => ({ type: "string", enum: words });

export const fields = (required: Record<string, object>, optional: Record<string, object> = {}) => ({
  type: "object",
  properties: { ...required, ...optional },
  required: Object.keys(required),
});

export const closed = (schema: object) => ({ ...schema, additionalProperties: false });
