import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { type Fields, isRecord, KINDS, own, without } from "../values.js";
import { mayBeFields, mayOpen, opened } from "../wrappers.js";

const isSchema = (value: unknown): boolean => isRecord(value) && KINDS.some((kind) => kind === own(value, "type"));

function isSchemaKeyword(key: string, value: unknown): boolean {
  if (key === "type") return value === "object" || value === "dict";
  return (key === "required" && Array.isArray(value)) || key === "additionalProperties" || key === "$schema";
}

const schema = fields({ query: string });

export const schemaEchoUnwrap = defineMode<Fields>({
  name: "schemaEchoUnwrap",
  summary: "Values placed under `properties`, in the shape of the schema, are lifted out.",
  evidence: "The tool has no field `properties`, and what it holds are values, not schemas.",
  step: "reshape",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => !shape.declares("properties") },
  guard(echo, scene) {
    const values = own(echo, "properties");
    return isRecord(values) && (scene.failing || scene.position === "root") && mayOpen(values, scene);
  },
  transform(echo, scene) {
    const values = echo.properties as Fields;
    const keywords = Object.keys(echo).filter((key) => isSchemaKeyword(key, echo[key]));
    if (Object.values(values).some(isSchema) || mayBeFields(keywords, values, scene)) return UNCERTAIN;
    return opened(without(echo, ["properties", ...keywords]), values, scene);
  },
  cases: [
    { schema, sent: '{"type":"object","properties":{"query":"a"}}', ran: { query: "a" } },
    { schema, sent: '{"type":"object","properties":{"query":{"type":"string"}}}', ran: "bounces" },
  ],
});
