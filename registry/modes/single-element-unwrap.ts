import { fields, integer, string } from "../case-schemas.js";
import { defineMode, type Scene } from "../mode.js";
import { mayBeCount, mayHoldJson } from "../roles.js";
import { SCALARS } from "../values.js";

function isTheValue([item, ...rest]: unknown[], scene: Scene): boolean {
  const { kinds } = scene.shape;
  if (item === undefined || item === null || rest.length > 0 || mayHoldJson(scene)) return false;
  // For a map, `[{ name, value }]` may be a list of its entries.
  if (kinds?.has("object")) return scene.position === "root" || scene.shape.properties.size > 0;
  if (kinds?.has("string")) return typeof item === "string";
  return !((kinds?.has("integer") || kinds?.has("number")) && mayBeCount(scene.key));
}

const schema = fields({ path: string });

export const singleElementUnwrap = defineMode<unknown[]>({
  name: "singleElementUnwrap",
  summary: "A list of one, sent for a single value or object, becomes that value.",
  evidence: "The brackets cannot be JSON text, hold a map's entries, or tell a position from a count.",
  step: "unwrap",
  errorSignature: { expected: [...SCALARS, "object"], received: ["array"] },
  guard: isTheValue,
  transform: ([value]) => value,
  cases: [
    { schema, sent: '{"path":["a.md"]}', ran: { path: "a.md" } },
    { schema, sent: '[{"path":"a.md"}]', ran: { path: "a.md" } },
    { tools: ["bash"], schema: fields({ cmd: string }), sent: '{"cmd":["ls -l"]}', ran: { cmd: "ls -l" } },
    { schema, sent: '{"path":["a.md","b.md"]}', ran: "bounces" },
    { schema, sent: '{"path":[]}', ran: "bounces" },
    { schema: fields({ content: string }), sent: '{"content":["a"]}', ran: "bounces" },
    { schema: fields({ env: { type: "object" } }), sent: '{"env":[{"name":"A","value":"1"}]}', ran: "bounces" },
    { schema: fields({ ids: string }), sent: '{"ids":[7]}', ran: "bounces" },
    { schema: fields({ filter: { ...string, description: "As JSON" } }), sent: '{"filter":["a"]}', ran: "bounces" },
    { schema: fields({ lines: integer }), sent: '{"lines":[40]}', ran: "bounces" },
  ],
});
