import { memoryStore } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { converse, hosts, modelOn } from "../ai-sdk/host.js";
import { failWith, scriptedServer } from "../support/scripted-server.js";
import { APIS, EACH_API, hostOf } from "./apis.js";
import { poster } from "./chat-client.js";
import { ANTHROPIC_TOOLS, callsIn, GOOD, HOPELESS, historyOf, STRINGIFIED, testCoach } from "./fixtures.js";

const PATH = "ledgers/quince-harvest.csv";
const example = {
  tool: "read_files",
  request: "What did the quinces fetch?",
  arguments: { paths: [PATH] },
  result: "412",
};
const models = { "*": { examples: [example] } };
const COPY = { name: "read_files", arguments: JSON.stringify(example.arguments) };
const withoutHistory = ({ body: { messages, input, ...rest } }) => rest;

function expectOnePrefix(requests) {
  for (const [index, request] of requests.slice(1).entries()) {
    const earlier = requests[index];
    expect(historyOf(request).slice(0, historyOf(earlier).length)).toEqual(historyOf(earlier));
    expect(withoutHistory(request)).toEqual(withoutHistory(earlier));
  }
}

describe.each(EACH_API)("$name, streaming: $stream", ({ name, api, stream }) => {
  async function start(script, options = { models }, settings = {}) {
    const server = await scriptedServer(script);
    const coach = testCoach(options);
    const open = (more = {}) =>
      hostOf(api, { origin: server.origin, fetch: wrapFetch(coach, settings), stream, ...more });
    return { ...open(), open, coach, server, requests: server.requests };
  }

  test("an example goes in as turns before the host's first message, and the host never sees it", async () => {
    const { step, history, requests } = await start([{ calls: [GOOD] }]);
    await step();
    await step();
    expect(callsIn(requests[1]).map(({ input }) => input.paths)).toEqual([[PATH], ["é.md"]]);
    expect(historyOf(requests[0]).at(-1)).toEqual(history[0]);
    expect(JSON.stringify(history)).not.toContain("quince");
  });

  test.each(["explain", "host"])("a copy of its values never reaches the host, under %s", async (whenRetriesEnd) => {
    const { step } = await start(Array(3).fill({ calls: [COPY] }), { models }, { whenRetriesEnd });
    expect((await step()).calls).toEqual([]);
  });

  test("the same values run when the user gave them", async () => {
    const { open } = await start([{ calls: [COPY] }]);
    expect((await open({ history: [{ role: "user", content: `Read ${PATH}.` }] }).step()).calls).toHaveLength(1);
  });

  test("a server that refuses the turns gets the example as text, then and later", async () => {
    const { step, open, requests } = await start([failWith(400, { message: "reasoning_content is missing" })]);
    expect((await step()).text).toBe("Done.");
    await open().step();
    expect(requests.map((request) => callsIn(request).length)).toEqual([1, 0, 0]);
    expect(requests[2].text).toContain(PATH);
  });

  test.each([
    ["that comes without them too", Array(2).fill(failWith(400, { message: "No such model" }))],
    ["of a prompt that is too long", [failWith(400, { message: "The request exceeds the context size" })]],
  ])("a refusal %s is not blamed on the turns", async (_, script) => {
    const { step, open, requests } = await start(script);
    await step().catch(() => {});
    await open().step();
    expect(callsIn(requests[2])).toHaveLength(1);
  });

  test("a model with no faults gets the host's request unchanged", async () => {
    const script = () => [{ text: "Reading.", calls: [{ ...GOOD, id: "call_one_of_a_kind" }] }];
    const [coached, direct] = [await start(script(), {}), await start(script(), { enabled: false })];
    for (const { step } of [coached, direct, coached, direct]) await step();
    const sent = ({ requests }) => requests.map(({ text }) => JSON.parse(text.replace(/_scripted\d+x/g, "")));
    expect(sent(coached)).toEqual(sent(direct));
  });

  test("a conversation's prefix is the same on every turn, whatever is learnt, and after a restart", async () => {
    const store = memoryStore();
    const { step, open, coach, server, requests } = await start([], { store, models });
    server.steps.push(...Array(4).fill({ calls: [STRINGIFIED] }));
    for (let turn = 0; turn < 4; turn++) await step();
    const later = open();
    server.steps.push(...Array(3).fill({ calls: [{ name: "remove", arguments: '{"path":"a",}' }] }));
    for (let turn = 0; turn < 3; turn++) await later.step();
    await coach.close();
    await later.step(undefined, { fetch: wrapFetch(testCoach({ store })) });
    expectOnePrefix(requests.slice(0, 4));
    expectOnePrefix(requests.slice(4));
    expect(requests[4].text.length).toBeGreaterThan(requests[0].text.length);
  });

  test.skipIf(name === "ollama")(
    "nothing is added where thinking is signed, so the store and the switches do not matter",
    async () => {
      const signed = (...calls) => ({ thinking: "Hm.", calls });
      const { open, requests } = await start([
        signed(STRINGIFIED),
        signed(HOPELESS),
        signed(STRINGIFIED),
        signed(GOOD),
      ]);
      const { step, history } = open({ fields: api.thinking });
      for (const options of [undefined, undefined, { models }, { enabled: false }]) {
        const asked = structuredClone(history);
        const sent = requests.length;
        await step(() => "ENOENT: no such file", options && { fetch: wrapFetch(testCoach(options)) });
        for (const request of requests.slice(sent))
          expect(historyOf(request).filter(({ role }) => role !== "system")).toEqual(asked);
      }
      expectOnePrefix(requests);
    },
  );

  test.skipIf(name === "ollama")("a server that thinks and signs nothing is taught", async () => {
    const { open, requests } = await start([{ reasoning: "Hm.", text: "Hello." }]);
    await open({ fields: api.thinking }).step();
    await open({ fields: api.thinking }).step();
    expect(requests.map((request) => callsIn(request).length)).toEqual([0, 1]);
  });

  test.skipIf(name === "ollama")("a signature that was not asked for leaves the prefix as it was", async () => {
    for (const options of [{ models }, {}]) {
      const { step, requests } = await start(Array(2).fill({ thinking: "Hm.", calls: [STRINGIFIED] }), options);
      for (let turn = 0; turn < 3; turn++) await step();
      expectOnePrefix(requests);
      expect(requests[2].text.includes("<repair_note>")).toBe("models" in options);
    }
  });
});

test("a response that the server may store gets the example as text", async () => {
  const server = await scriptedServer();
  await hostOf(APIS.responses, {
    origin: server.origin,
    fetch: wrapFetch(testCoach({ models })),
    fields: { store: true },
  }).step();
  expect(server.requests[0].body).toMatchObject({
    instructions: expect.stringContaining(PATH),
    input: [{ role: "user" }],
  });
});

test("the text protocol shows the example in its own dialect", async () => {
  const server = await scriptedServer();
  await hostOf(APIS.chat, {
    origin: server.origin,
    fetch: wrapFetch(testCoach({ models, textCalls: "protocol" })),
  }).step();
  const history = historyOf(server.requests[0]);
  expect(history.map(({ role }) => role).join()).toBe("system,user,assistant,user,assistant,user,assistant,user");
  expect(history[2].content).toMatch(/^<tool_call>.*quince/s);
  expect(history[6].content).toBe("A ripe lemon is yellow.");
});

test("counting tokens sees the request that a reply would, and begins no conversation", async () => {
  const server = await scriptedServer();
  const coach = testCoach({ models });
  const request = { model: "m", tools: ANTHROPIC_TOOLS, messages: [{ role: "user", content: "Hi" }] };
  await poster(coach, server)("/messages/count_tokens", request);
  expect((await coach.health()).models.filter(({ calls }) => calls > 0)).toEqual([]);
  await poster(coach, server)("/messages", request);
  expect(server.requests[0].text).toContain(PATH);
  expect(server.requests[0].text).toBe(server.requests[1].text);
});

test.each(hosts)("AI SDK $major, $mode: the example is shown, and a copy of it does not run", async (host) => {
  const server = await scriptedServer([{ calls: [COPY] }, { calls: [GOOD] }]);
  const { ran, messages } = await converse(host, modelOn(host, server, testCoach({ models })));
  expect(ran).toEqual([{ paths: ["é.md"] }]);
  expect(callsIn(server.requests[2]).map(({ input }) => input.paths)).toEqual([[PATH], ["é.md"]]);
  expect(JSON.stringify(messages)).not.toContain("quince");
});
