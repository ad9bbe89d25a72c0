import { fields, listOf, string } from "../case-schemas.js";
import { speaksOf } from "../keys.js";
import { defineMode, type Shape } from "../mode.js";
import { type Fields, isEmptyRecord, isRecord, kindOf, SCALARS } from "../values.js";
import { isIndexed, isListWrapper } from "../wrappers.js";

const isFreeForm = (item: Shape): boolean => item.properties.size === 0 && item.branches.length === 0;

/** An object of nothing but objects or lists may be the items by name, or their columns. */
const isScalar = (value: unknown): boolean => SCALARS.includes(kindOf(value));

/** In `{ total, rows: [...] }`, the inner list may be the one that was meant. */
const mayBeItems = (value: unknown): boolean => Array.isArray(value) && value.some(isRecord);

const schema = fields({ people: listOf(fields({}, { name: string })) });

export const singleObjectWrap = defineMode<Fields>({
  name: "singleObjectWrap",
  summary: "One object for a list of objects is wrapped in a list.",
  evidence: "It names a field of the items or, where they declare none, holds a plain value.",
  step: "wrap",
  errorSignature: {
    expected: ["array"],
    received: ["object"],
    where: ({ position, shape }) => position === "field" && shape.item(0).kinds?.has("object") === true,
  },
  guard(object, scene) {
    if (isEmptyRecord(object) || isListWrapper(object, scene)) return false;
    const item = scene.shape.item(0);
    return isFreeForm(item)
      ? !isIndexed(object) && Object.values(object).some(isScalar) && !Object.values(object).some(mayBeItems)
      : speaksOf(object, item, scene.tool);
  },
  transform: (object) => [object],
  cases: [
    { schema, sent: '{"people":{"name":"Ada"}}', ran: { people: [{ name: "Ada" }] } },
    { schema, sent: '{"people":{"first":{"name":"Ada"},"second":{"name":"Bo"}}}', ran: "bounces" },
    { schema: fields({ rows: listOf({ type: "object" }) }), sent: '{"rows":{"id":[1,2],"n":[3,4]}}', ran: "bounces" },
    { schema: fields({ rows: listOf({ type: "object" }) }), sent: '{"rows":{"n":1,"all":[{"id":1}]}}', ran: "bounces" },
  ],
});
