import { fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode, type Scene } from "../mode.js";
import { descriptionOf, mayHoldJson } from "../roles.js";
import { type Fields, type Kind, SCALARS } from "../values.js";

function isValueBesideSchema({ value, type, description, ...rest }: Fields, scene: Scene): boolean {
  const { shape } = scene;
  if (value === undefined || Object.keys(rest).length > 0 || mayHoldJson(scene)) return false;
  const isOwnType = shape.kinds?.has(type as Kind) === true;
  // With no type, `{ value }` for a list may be one of its items.
  if (type === undefined ? shape.kinds?.has("array") : !isOwnType) return false;
  return description === undefined || description === descriptionOf(shape);
}

const schema = fields({ city: string }, { days: integer, tags: listOf(string), content: string });

export const typedValueUnwrap = defineMode<Fields>({
  name: "typedValueUnwrap",
  summary: "A value that came as `{ type, value }`, in the shape of its schema, is lifted out.",
  evidence: "Beside `value` is only the field's own type or description, and the field holds no JSON text.",
  // Before `wrap`, which would take the object for a list's one item.
  step: "coerce",
  errorSignature: { expected: [...SCALARS, "array"], received: ["object"] },
  guard: isValueBesideSchema,
  transform: ({ value }) => value,
  cases: [
    { schema, sent: '{"city":{"type":"string","value":"Bergen"}}', ran: { city: "Bergen" } },
    { schema, sent: '{"city":{"value":"a"},"tags":{"type":"array","value":["b"]}}', ran: { city: "a", tags: ["b"] } },
    { schema, sent: '{"city":"a","days":{"type":"weeks","value":2}}', ran: "bounces" },
    { schema, sent: '{"city":"a","days":{"value":2,"unit":"weeks"}}', ran: "bounces" },
    { schema, sent: '{"city":"a","content":{"value":"b"}}', ran: "bounces" },
  ],
});
