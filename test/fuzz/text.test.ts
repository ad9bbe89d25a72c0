import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createToolset } from "../../src/repair/toolset.js";
import { createExtractor, extractCalls } from "../../src/text/index.js";
import { tools } from "../text/tools.js";
import { bareForms, envelopes } from "../text/writers.js";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 200), seed: Number(process.env.FUZZ_SEED ?? 1) };
const holds = (...parts) => fc.assert(fc.property(...parts), settings);
const toolset = createToolset(tools, {});

const value = fc
  .string({
    unit: fc.constantFrom(..."ab1 \n\t\"'\\`<>{}[](),:=#é😀", "null", "```", "<think>"),
    maxLength: 12,
  })
  // The judge bounces what looks like a Windows path with a control character in it.
  .filter((text) => !/^[ab]:.*[\t\n]/s.test(text));
const word = fc.stringMatching(/^[a-z0-9]{1,8}$/);
const call = fc.oneof(
  fc.record({ name: fc.constant("save_note"), arguments: fc.record({ path: word, body: value }) }),
  fc.record({ name: fc.constant("open_note"), arguments: fc.record({ path: word, lines: fc.integer() }) }),
  fc.record({
    name: fc.constant("find_notes"),
    arguments: fc.record({ text: value, tags: fc.array(value, { maxLength: 3 }), exact: fc.boolean() }),
  }),
);
const envelope = fc.constantFrom(...Object.values(envelopes));
const anyForm = fc.constantFrom(...Object.values(envelopes), ...Object.values(bareForms));
const writtenCall = fc.tuple(anyForm, call).map(([write, sent]) => write(sent.name, sent.arguments));

const MARKS = [
  "\n",
  "\n\n",
  "\r\n",
  " ",
  "    ",
  "`",
  "```",
  "```tool_call\n",
  "~~~",
  '"',
  "'",
  "> ",
  "<",
  "[",
  "{",
  "]",
  ",",
];
const WORDS = [
  "<think>",
  "</think>",
  "<tool_call>",
  "</tool_call>",
  "<tool_response>",
  "<|im_end|>",
  "<|im_start|>",
  "user",
  "<b>",
  "</b>",
  "?",
  ":",
  "f",
  "<!--",
  "-->",
  "sync",
  "Sy",
  "and",
  "Fine.",
  "😀",
  "𐐨",
];
const fragment = fc
  .tuple(writtenCall, fc.nat(200), fc.nat(200))
  .map(([text, from, length]) => text.slice(from % 2 ? 0 : from, from + length));
const soup = fc.array(fc.oneof(writtenCall, fragment, fc.constantFrom(...MARKS), fc.constantFrom(...WORDS)), {
  maxLength: 8,
});

function running(text, finishReason) {
  const results = extractCalls(toolset, text, finishReason).calls.map((found) => toolset.judge(found).result);
  return results
    .filter(({ outcome }) => outcome !== "bounced")
    .map(({ name, arguments: args }) => ({ name, arguments: args }));
}

function streamed(text, sizes, variant) {
  const extractor = createExtractor(toolset, { variant });
  let released = "";
  for (let at = 0, turn = 0; at < text.length; turn += 1) {
    const size = sizes[turn % sizes.length];
    released += extractor.push(text.slice(at, at + size));
    at += size;
  }
  const rest = extractor.end();
  return { ...rest, prose: released + rest.prose };
}

describe("calls written as text", () => {
  it("come back exactly, in every dialect", () => {
    holds(anyForm, fc.array(call, { minLength: 1, maxLength: 3 }), (write, calls) => {
      expect(running(calls.map((sent) => write(sent.name, sent.arguments)).join("\n"))).toEqual(calls);
    });
  });

  it("run whole or not at all when the reply is cut", () => {
    holds(anyForm, call, fc.nat(), (write, sent, cut) => {
      const text = write(sent.name, sent.arguments);
      expect([[], [sent]]).toContainEqual(running(text.slice(0, cut % text.length)));
    });
  });

  it("never run from a quotation or a thought", () => {
    const enclose = fc.constantFrom(
      (text) => `For example:\n${"`".repeat(40)}\n${text}\n${"`".repeat(40)}\nThat is all.`,
      (text) => `It said:\n${text.replace(/^/gm, "> ")}\nI did not.`,
      (text) => `<think>\n${text}\n</think>\nNo.`,
    );
    holds(envelope, call, enclose, (write, sent, wrap) => {
      expect(extractCalls(toolset, wrap(write(sent.name, sent.arguments))).calls).toEqual([]);
    });
  });

  it("give the same result however the stream is split, and lose none of it", () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 20 }), { minLength: 1, maxLength: 4 });
    holds(soup, sizes, fc.constantFrom(undefined, "fenced"), (pieces, split, variant) => {
      const text = pieces.join("");
      const whole = extractCalls(toolset, text, undefined, { variant });
      expect(streamed(text, split, variant)).toEqual(whole);
      expect(streamed(text, [1], variant)).toEqual(whole);
      expect(whole.prose + whole.text).toBe(text);
      expect(whole.text === "").toBe(whole.calls.length === 0);
    });
  });

  it("bounce whenever they are unreadable", () => {
    holds(soup, (pieces) => {
      const { calls, unreadable } = extractCalls(toolset, pieces.join(""));
      const bounces = calls.filter((found) => toolset.judge(found).result.outcome === "bounced");
      expect(bounces.length).toBeGreaterThanOrEqual(unreadable);
    });
  });
});
