import { fields, listOf, string } from "../case-schemas.js";
import { speaksOf, targetsOf, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene, type Shape, UNCERTAIN } from "../mode.js";
import { type Fields, onlyOne, without } from "../values.js";

/** Required fields that hold an object, or a list of them. */
function containersOf({ properties, required }: Shape): { key: string; inner: Shape; isList: boolean }[] {
  return [...properties].flatMap(([key, shape]) => {
    const isList = shape.kinds?.has("array") === true;
    const inner = isList ? shape.item(0) : shape;
    return required.has(key) && inner.properties.size > 0 ? { key, inner, isList } : [];
  });
}

function claims(sent: Fields, { shape, tool }: Scene) {
  const strays = undeclaredKeys(sent, shape).filter((key) => targetsOf(key, shape, tool).length === 0);
  return containersOf(shape)
    .filter(({ key }) => !Object.hasOwn(sent, key))
    .map((container) => ({ ...container, keys: strays.filter((key) => speaksOf({ [key]: 0 }, container.inner, tool)) }))
    .filter(({ keys }) => keys.length > 0);
}

const edit = fields({ old: string, new: string });
const schema = fields({ path: string, edits: listOf(edit) });

export const hoistedFieldsNest = defineMode<Fields>({
  name: "hoistedFieldsNest",
  summary: "The fields of a missing object or of one list item, sent a level too high, are moved into it.",
  evidence: "Exactly one missing object declares them, and the outer one does not.",
  step: "reshape",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => containersOf(shape).length > 0 },
  guard: (sent, scene) => claims(sent, scene).length > 0,
  transform(sent, scene) {
    const claim = onlyOne(claims(sent, scene));
    if (!claim) return UNCERTAIN;
    // A key that both levels declare could belong to either.
    if (Object.keys(sent).some((key) => scene.shape.declares(key) && claim.inner.declares(key))) return UNCERTAIN;
    const inner = Object.fromEntries(claim.keys.map((key) => [key, sent[key]]));
    // An optional object may own one of them as well.
    const hasRival = [...scene.shape.properties].some(
      ([key, field]) => key !== claim.key && !Object.hasOwn(sent, key) && speaksOf(inner, field, scene.tool),
    );
    if (hasRival) return UNCERTAIN;
    return { ...without(sent, claim.keys), [claim.key]: claim.isList ? [inner] : inner };
  },
  cases: [
    { schema, sent: '{"path":"a","old":"x","new":"y"}', ran: { path: "a", edits: [{ old: "x", new: "y" }] } },
    { schema: fields({ edit }), sent: '{"old":"x","new":"y"}', ran: { edit: { old: "x", new: "y" } } },
    { schema: fields({ edit }, { undo: edit }), sent: '{"old":"x","new":"y"}', ran: "bounces" },
    { schema, sent: '{"path":"a","old":"x"}', ran: "bounces" },
    { schema: fields({ add: listOf(edit), undo: listOf(edit) }), sent: '{"old":"x","new":"y"}', ran: "bounces" },
  ],
});
