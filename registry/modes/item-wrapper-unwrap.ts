import { fields, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { type Fields, soleEntry } from "../values.js";
import { isListWrapper } from "../wrappers.js";

const schema = fields({ tags: listOf(string) });

export const itemWrapperUnwrap = defineMode<Fields>({
  name: "itemWrapperUnwrap",
  summary: "An `item` object around a list, as XML leaves it, is removed.",
  step: "unwrap",
  errorSignature: { expected: ["array"], received: ["object"] },
  guard: isListWrapper,
  transform: (wrapper) => soleEntry(wrapper)?.[1],
  cases: [
    { schema, sent: '{"tags":{"item":["a","b"]}}', ran: { tags: ["a", "b"] } },
    { schema, sent: '{"tags":{"item":"a"}}', ran: { tags: ["a"] } },
    { schema, sent: '{"tags":{"remove":["a"]}}', ran: "bounces" },
  ],
});
