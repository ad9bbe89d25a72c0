import { Ajv } from "ajv";
import fc from "fast-check";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { OPENING, payloadsOf } from "../adapters/chat-client.js";
import { CHAT_TOOLS, GOOD, HOPELESS, STRINGIFIED, TOOLS, testCoach } from "../adapters/fixtures.js";
import { eventStream, wireReply } from "../support/wire-replies.js";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 200), seed: Number(process.env.FUZZ_SEED ?? 1) };
const ajv = new Ajv();
const checks = new Map(TOOLS.map(({ name, inputSchema }) => [name, ajv.compile(inputSchema)]));
const ofType = (payloads, type) => payloads.filter((payload) => payload.type === type);
const deltasOf = (payloads) =>
  payloads.flatMap(({ choices }) => (Array.isArray(choices) ? choices : [])).map((choice) => choice?.delta ?? {});

/** How to ask each API, and what a client makes of its stream. */
const APIS = {
  chat: {
    path: "chat/completions",
    request: { tools: CHAT_TOOLS, messages: OPENING },
    read: (payloads) => ({
      text: deltasOf(payloads)
        .map((delta) => (typeof delta.content === "string" ? delta.content : ""))
        .join(""),
      calls: deltasOf(payloads)
        .flatMap((delta) => delta.tool_calls || [])
        .flatMap((call) => call.function ?? []),
    }),
    closes: /(?:data: \[DONE\]|"error"[^\n]*)\n\n$/,
  },
  messages: {
    path: "messages",
    request: {
      tools: TOOLS.map(({ name, inputSchema }) => ({ name, input_schema: inputSchema })),
      messages: [OPENING[1]],
    },
    read(payloads) {
      const starts = ofType(payloads, "content_block_start");
      expect(starts.map(({ index }) => index)).toEqual([...starts.keys()]);
      const deltas = ofType(payloads, "content_block_delta");
      const jsonOf = (at) =>
        deltas
          .filter(({ index }) => index === at)
          .map(({ delta }) => delta.partial_json)
          .join("");
      return {
        text: deltas.map(({ delta }) => (typeof delta?.text === "string" ? delta.text : "")).join(""),
        calls: starts.flatMap(({ index, content_block: { type, name } }) =>
          type === "tool_use" ? { name, arguments: jsonOf(index) } : [],
        ),
      };
    },
    closes: /"type":"(?:message_stop|error)"[^\n]*\n\n$/,
  },
  responses: {
    path: "responses",
    request: {
      tools: TOOLS.map(({ name, inputSchema }) => ({ type: "function", name, parameters: inputSchema })),
      input: "Hi",
    },
    read(payloads) {
      const callsAmong = (items) =>
        items.flatMap((item) => (item?.type === "function_call" ? { name: item.name, arguments: item.arguments } : []));
      const calls = callsAmong(ofType(payloads, "response.output_item.done").map(({ item }) => item));
      expect(callsAmong(payloads.at(-1).response?.output ?? [])).toEqual(calls);
      expect(ofType(payloads, "response.function_call_arguments.delta").map(({ delta }) => delta)).toEqual(
        calls.map((call) => call.arguments),
      );
      return {
        text: ofType(payloads, "response.output_text.delta")
          .map(({ delta }) => delta)
          .join(""),
        calls,
      };
    },
    closes: /"type":"(?:response\.(?:completed|incomplete)|error)"[^\n]*\n\n$/,
  },
};

const envelope = ({ name, arguments: text }) =>
  `\n<tool_call>\n{"name": "${name}", "arguments": ${text}}\n</tool_call>\n`;
const knownCall = fc.constantFrom(GOOD, STRINGIFIED, HOPELESS, { name: "Remove", arguments: "{'path': '😀'}" });
const call = fc.oneof(
  knownCall,
  fc
    .tuple(knownCall, fc.nat(12))
    .map(([{ name, arguments: text }, length]) => ({ name, arguments: text.slice(0, length) })),
  fc.record({ name: fc.constantFrom("remove", "__proto__", ""), arguments: fc.json({ maxDepth: 2 }) }),
);
const prose = fc.array(
  fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 9 }),
    fc.constantFrom("\n", "\r\n", "<", "<tool", "```", "data: ", "{"),
  ),
  { maxLength: 6 },
);
const reply = fc.record({
  text: fc.tuple(prose, fc.array(call.map(envelope), { maxLength: 1 })).map((pieces) => pieces.flat().join("")),
  thinking: fc.constantFrom(undefined, "Hm."),
  calls: fc.array(
    fc.tuple(call, fc.constantFrom(undefined, null, "call_0")).map(([sent, id]) => ({ ...sent, id })),
    { maxLength: 3 },
  ),
  cutOff: fc.boolean(),
});
const chunkSizes = fc.array(fc.integer({ min: 1, max: 400 }), { minLength: 1, maxLength: 8 });

/** Drops, repeats or moves an event, or puts junk in one of its fields. */
const damage = fc.record({
  kind: fc.constantFrom("drop", "repeat", "move", "junk", "junk"),
  at: fc.nat(),
  other: fc.nat(),
  junk: fc.jsonValue({ maxDepth: 1 }),
});

function fieldsOf(value) {
  return value && typeof value === "object"
    ? Object.keys(value).flatMap((key) => [[value, key], ...fieldsOf(value[key])])
    : [];
}

function damaged(events, damages) {
  const result = JSON.parse(JSON.stringify(events));
  for (const { kind, at, other, junk } of damages) {
    if (result.length === 0) break;
    const [event] =
      kind === "drop" || kind === "move" ? result.splice(at % result.length, 1) : [result[at % result.length]];
    if (kind === "repeat" || kind === "move") result.splice(other % (result.length + 1), 0, structuredClone(event));
    const fields = kind === "junk" ? fieldsOf(event) : [];
    const [holder, key] = fields[other % fields.length] ?? [{}, ""];
    holder[key] = structuredClone(junk);
  }
  return result;
}

describe.each(Object.entries(APIS))("%s", (api, { path, request, read, closes }) => {
  let conversations = 0;

  /** Plays the same stream for every attempt, with no network. */
  async function relayed(coach, stream, sizes = [stream.length * 3 + 1]) {
    const bytes = Buffer.from(stream);
    const chunks = [];
    for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
      chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
    const fetch = async () =>
      new Response(ReadableStream.from(chunks), { headers: { "content-type": "text/event-stream" } });
    const response = await wrapFetch(coach, { fetch, retries: 1 })(`http://127.0.0.1/v1/${path}`, {
      method: "POST",
      headers: { "x-toolcoach-conversation": `fuzz ${++conversations}` },
      body: JSON.stringify({ model: "m", stream: true, ...request }),
    });
    const text = await response.text();
    expect(text).toMatch(closes);
    // There is no connection here, so that message could only stand for an exception of our own.
    expect(text).not.toContain("The connection to the upstream server failed");
    const shown = read(payloadsOf(text));
    for (const { name, arguments: json } of shown.calls) expect(checks.get(name)(JSON.parse(json))).toBe(true);
    return shown;
  }

  test("only valid calls come out, whatever the chunks and line endings", async () => {
    const coach = testCoach({ textCalls: "extract" });
    const property = fc.asyncProperty(
      reply,
      chunkSizes,
      fc.constantFrom("\n", "\r\n"),
      async (sent, sizes, newline) => {
        const stream = eventStream(wireReply(api, sent).events);
        const shown = await relayed(coach, stream);
        expect(await relayed(coach, stream.replaceAll("\n", newline), sizes)).toEqual(shown);
        if (sent.calls.length > 0) expect(shown.calls.length > 0 || shown.text.includes("was not run")).toBe(true);
      },
    );
    await fc.assert(property, settings);
  });

  test("prose that holds no call comes out exactly", async () => {
    const coach = testCoach({ textCalls: "extract" });
    const property = fc.asyncProperty(prose, chunkSizes, async (pieces, sizes) => {
      const text = pieces.join("");
      expect(await relayed(coach, eventStream(wireReply(api, { text }).events), sizes)).toEqual({ text, calls: [] });
    });
    await fc.assert(property, settings);
  });

  test("a damaged stream ends properly or with an error, and lets no invalid call out", async () => {
    const coach = testCoach({ textCalls: "extract" });
    const property = fc.asyncProperty(
      reply,
      fc.array(damage, { minLength: 1, maxLength: 4 }),
      async (sent, damages) => {
        await relayed(coach, eventStream(damaged(wireReply(api, sent).events, damages)));
      },
    );
    await fc.assert(property, settings);
  });
});
