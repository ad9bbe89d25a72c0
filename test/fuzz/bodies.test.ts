import { once } from "node:events";
import { request } from "node:http";
import { buffer } from "node:stream/consumers";
import fc from "fast-check";
import { expect, it } from "vitest";
import { CHAT_TOOLS, GOOD, STRINGIFIED } from "../adapters/fixtures.js";
import { gatewayFor } from "../adapters/gateway-process.js";
import { answerWith, scriptedServer } from "../support/scripted-server.js";
import { runs } from "./arbitraries.js";

const pastCall = (call) => ({
  role: "assistant",
  tool_calls: [{ id: "call_of_old", type: "function", function: call }],
});
/** The gateway rewrites this request, and knows it again by its opening. */
const opening = (call) => [{ role: "user", content: "Read on. ".repeat(1000) }, pastCall(call)];
const FILLER = Array(20).fill({ role: "user", content: "More." });

const awkward = fc.string({ unit: fc.constantFrom(...'"\\,:[]{} \né😀a') });
const extra = fc.oneof(fc.jsonValue({ maxDepth: 2, stringUnit: "grapheme" }), fc.array(awkward), fc.nat());
const parts = fc.record({
  notes: fc.array(extra, { maxLength: 4 }),
  fields: fc.dictionary(fc.oneof(awkward, fc.constantFrom("__proto__", "0")), extra, { maxKeys: 3 }),
});
const damage = fc.tuple(fc.nat(600), fc.nat(2), fc.constantFrom("", ...'"\\,:[]{} 1'));

function bodyOf(call, { notes, fields }) {
  const messages = [...opening(call), ...FILLER, ...notes.map((note) => ({ role: "user", content: "", note }))];
  return { model: "m", tools: CHAT_TOOLS, messages, ...fields };
}

function damaged(text, [fromEnd, removed, inserted]) {
  const at = text.length - fromEnd;
  return (text.slice(0, at) + inserted + text.slice(at + removed)).toWellFormed();
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

it("the gateway reads a request as JSON.parse does, whatever came before it", { timeout: 0 }, async () => {
  const upstream = await scriptedServer();
  const gateway = await gatewayFor(upstream);
  async function sentOn(text) {
    upstream.steps.push(answerWith("{}"));
    const [response] = await once(request(`${gateway.url}/chat/completions`, { method: "POST" }).end(text), "response");
    await buffer(response);
    return upstream.requests.pop();
  }

  const property = fc.asyncProperty(
    parts,
    fc.constantFrom("", "\t", " \r"),
    fc.array(damage),
    async (given, indent, harms) => {
      const text = JSON.stringify(bodyOf(STRINGIFIED, given), null, indent);
      expect((await sentOn(text)).body).toEqual(parsed(JSON.stringify(bodyOf(GOOD, given))));
      for (const harm of harms) {
        const harmed = damaged(text, harm);
        const sent = await sentOn(harmed);
        const meant = parsed(harmed);
        // A request that is no longer one of the API's is passed on, like one that is no JSON.
        if (sent.text === harmed)
          expect(meant?.messages?.every((message) => message?.constructor === Object)).toBeFalsy();
        else expect(sent.body).toEqual({ ...meant, messages: meant.messages.with(1, sent.body.messages[1]) });
      }
    },
  );
  await fc.assert(property, runs);
});
