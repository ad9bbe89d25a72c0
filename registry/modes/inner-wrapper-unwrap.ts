import { fields, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import type { Fields } from "../values.js";
import { innerObjectOf } from "../wrappers.js";

const owner = fields({ id: string });
const schema = fields({ owner });

export const innerWrapperUnwrap = defineMode<Fields>({
  name: "innerWrapperUnwrap",
  summary: "A nested object that came under its own key once more, or under `item` or a like wrapper, is lifted out.",
  evidence: "The wrapper is the only key, is undeclared, and holds the object's own fields.",
  step: "reshape",
  errorSignature: {
    expected: ["object"],
    received: ["object"],
    where: ({ position, shape }) => position !== "root" && shape.properties.size > 0,
  },
  guard: (outer, scene) => innerObjectOf(outer, scene) !== undefined,
  transform: innerObjectOf,
  cases: [
    { schema, sent: '{"owner":{"owner":{"id":"a"}}}', ran: { owner: { id: "a" } } },
    { schema: fields({ all: listOf(owner) }), sent: '{"all":[{"item":{"id":"a"}}]}', ran: { all: [{ id: "a" }] } },
    { schema, sent: '{"owner":{"not":{"id":"a"}}}', ran: "bounces" },
    { schema, sent: '{"owner":{"role":"deputy","owner":{"id":"a"}}}', ran: "bounces" },
  ],
});
