import { fields, listOf, string } from "../case-schemas.js";
import { speaksOf } from "../keys.js";
import { defineMode, type Shape } from "../mode.js";
import { type Fields, isEmptyRecord } from "../values.js";
import { isIndexed, isListWrapper } from "../wrappers.js";

const isFreeForm = (item: Shape): boolean => item.properties.size === 0 && item.branches.length === 0;

const schema = fields({ people: listOf(fields({}, { name: string })) });

export const singleObjectWrap = defineMode<Fields>({
  name: "singleObjectWrap",
  summary: "One object for a list of objects is wrapped in a list.",
  step: "wrap",
  errorSignature: {
    expected: ["array"],
    received: ["object"],
    where: ({ position, shape }) => position === "field" && shape.item(0).kinds?.has("object") === true,
  },
  guard(object, scene) {
    if (isEmptyRecord(object) || isListWrapper(object, scene)) return false;
    const item = scene.shape.item(0);
    return isFreeForm(item) ? !isIndexed(object) : speaksOf(object, item, scene.tool);
  },
  transform: (object) => [object],
  cases: [
    { schema, sent: '{"people":{"name":"Ada"}}', ran: { people: [{ name: "Ada" }] } },
    { schema, sent: '{"people":{"first":{"name":"Ada"},"second":{"name":"Bo"}}}', ran: "bounces" },
  ],
});
