import { fields, listOf, string } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { type Fields, isEmptyRecord, soleEntry } from "../values.js";
import { isIndexed, isListWrapper, itemsOf } from "../wrappers.js";

const schema = fields({ tags: listOf(string) });

export const itemWrapperUnwrap = defineMode<Fields>({
  name: "itemWrapperUnwrap",
  summary: "An object around a list, with an `item` key as XML leaves it or with the keys 0, 1, 2, becomes the list.",
  evidence: "The only key is no field of the items, or indexes run from 0 without a gap.",
  step: "unwrap",
  errorSignature: { expected: ["array"], received: ["object"] },
  guard: (wrapper, scene) => isListWrapper(wrapper, scene) || (!isEmptyRecord(wrapper) && isIndexed(wrapper)),
  transform: (wrapper) => (isIndexed(wrapper) ? itemsOf(wrapper) : soleEntry(wrapper)?.[1]),
  cases: [
    { schema, sent: '{"tags":{"item":["a","b"]}}', ran: { tags: ["a", "b"] } },
    { schema, sent: '{"tags":{"item":"a"}}', ran: { tags: ["a"] } },
    { schema, sent: '{"tags":{"remove":["a"]}}', ran: "bounces" },
    { schema, sent: '{"tags":{"1":"b","0":"a"}}', ran: { tags: ["a", "b"] } },
    { schema, sent: '{"tags":{"0":"a","2":"c"}}', ran: "bounces" },
  ],
});
