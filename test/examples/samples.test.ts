import { expect, it } from "vitest";
import { changeInterval } from "../../src/examples/comparison.js";
import { asksTheSame } from "../../src/examples/sample.js";
import { faultOf } from "../../src/examples/sample-faults.js";

const properties = {
  to: { type: "string" },
  copies: { type: "integer", default: 1 },
  speed: { enum: ["next_day", "slow"] },
  giftWrap: { type: "boolean" },
  tags: { type: "array", items: { type: "string" } },
};
const tool = { name: "post", inputSchema: { type: "object", properties, required: ["to"] } };

it.each([
  ["Post Ada 3 cards.", { copies: 3 }, undefined],
  ["Send Ada three cards.", { copies: 3 }, undefined],
  ["Send Ada 30 cards.", { copies: 3 }, "unstated-value"],
  ["Send Ada some cards.", { copies: 2 }, "unstated-value"],
  ["Get it to Ada by the next day.", { speed: "next_day" }, undefined],
  ["Wrap it for Ada.", { giftWrap: true }, undefined],
  ["Send it to Ada.", { giftWrap: true }, "unstated-value"],
  ["Send it to Ada with giftWrap.", { giftWrap: true }, "names-tool"],
  ["Use post for Ada.", {}, "names-tool"],
  ["Write to ada.lund@example.com.", { to: "ada.lund@example.com" }, undefined],
  ["Write to user@example.com.", { to: "user@example.com" }, "placeholder"],
])("judges the writer's %j with %j: %s", (request, more, fault) => {
  expect(faultOf({ tool, request, arguments: { to: "Ada", ...more } }, [])).toBe(fault);
});

it.each([
  [{ to: "ada." }, true],
  [{ to: "Ada", copies: 1, giftWrap: false, tags: [] }, true],
  [{ to: "Ada", copies: 2 }, false],
  [{ to: "Ada", giftWrap: true }, false],
  [{ to: "Ada", colour: "red" }, false],
  [{ to: "Ada Lund" }, false],
])("takes the learner's %j for the writer's call: %s", (given, isSame) => {
  expect(asksTheSame({ tool, request: "", arguments: { to: "Ada" } }, given)).toBe(isSame);
});

it("counts only the requests whose outcome changed as evidence of a change", () => {
  const pairs = (count, without, taught) => Array(count).fill({ tool: "post", without, with: taught });
  const steady = changeInterval([...pairs(6, "wrong", "right"), ...pairs(34, "right", "right")]);
  const mixed = changeInterval([...pairs(23, "wrong", "right"), ...pairs(17, "right", "wrong")]);
  expect(steady).toEqual([expect.closeTo(0.027, 3), expect.closeTo(0.259, 3)]);
  expect(mixed).toEqual([expect.closeTo(-0.153, 3), expect.closeTo(0.439, 3)]);
});
