import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { failWith, scriptedServer } from "../support/scripted-server.js";
import { APIS, EACH_API, hostOf } from "./apis.js";
import { chat } from "./chat-client.js";
import { GOOD, HOPELESS, historyOf, resultsIn, testCoach } from "./fixtures.js";
import { ENVELOPE } from "./lost-turns.js";

const MISTYPED = { name: "read_files", arguments: '{"paths":["a"],"limit":"a few"}' };
const CUT_OFF = { calls: [{ name: "remove", arguments: '{"path":"/tmp/bu' }], cutOff: true };
const OPENCODE = { "user-agent": "opencode/1.19.5", "x-session-id": "ses_1" };
const times = (count, step) => Array(count).fill(step);
const namesOf = ({ calls }) => calls.map(({ name }) => name);

describe.each(EACH_API)("$name, streaming: $stream", ({ name, api, stream }) => {
  async function start(script, { headers, coach = testCoach(), ...options } = {}) {
    const server = await scriptedServer(script);
    const host = hostOf(api, { origin: server.origin, fetch: wrapFetch(coach, options), stream, headers });
    return { ...host, requests: server.requests };
  }

  test("when retries end, the host gets the calls that can run and text that names the others", async () => {
    const { step, requests } = await start(times(3, { calls: [HOPELESS, GOOD] }));
    const reply = await step();
    expect([namesOf(reply), requests.length]).toEqual([["read_files"], 3]);
    expect(reply.text).toContain("`remove` was not run");
  });

  test.each([
    ["gives no call", { text: "Sorry." }],
    ["fails", failWith(429, { message: "Slow down." })],
  ])("a call that could run is not lost to a retry that %s", async (_, next) => {
    const reply = await (await start([{ calls: [HOPELESS, GOOD] }, next])).step();
    expect(namesOf(reply)).toEqual(["read_files"]);
    expect(reply.text).not.toContain("Sorry");
  });

  test("on request the host gets the call as it was written, and our advice joins its failure", async () => {
    const { step, requests } = await start(times(3, { calls: [HOPELESS] }), { whenRetriesEnd: "host" });
    expect((await step(() => "Invalid arguments")).calls).toMatchObject([{ name: "remove", input: { victim: 7 } }]);
    await step();
    expect(resultsIn(requests[3])).toMatchObject([
      { text: expect.stringMatching(/^<repair_note>.*path.*\nInvalid arguments$/s) },
    ]);
  });

  test.skipIf(name === "ollama")("a known agent gets such a call at once, and no advice if it takes it", async () => {
    const { step, requests } = await start([{ calls: [HOPELESS, GOOD] }], { headers: OPENCODE });
    expect(namesOf(await step())).toEqual(["remove", "read_files"]);
    await step();
    expect(resultsIn(requests[1]).map(({ text }) => text)).toEqual(["ran", "ran"]);
  });

  test("a call that may be cut off is never handed over", async () => {
    const { step, history } = await start(times(3, CUT_OFF), { headers: OPENCODE });
    expect((await step()).text).toContain("cut off");
    expect(JSON.stringify(history)).not.toMatch(/"name":"remove"/);
  });

  test.skipIf(name === "ollama")(
    "a value of the wrong type is asked for again under its tool's schema alone",
    async () => {
      const { step, requests } = await start([{ calls: [MISTYPED] }, { calls: [GOOD] }]);
      expect(namesOf(await step())).toEqual(["read_files"]);
      const { tools, tool_choice } = requests[1].body;
      expect(tools.map((tool) => tool.function ?? tool)).toMatchObject([{ name: "read_files", strict: true }]);
      expect({ tool_choice }).toEqual(api.required);
    },
  );

  test.each([
    ["lacks a required field", { calls: [{ name: "read_files", arguments: '{"limit":"a few"}' }] }],
    ["has a null for one", { calls: [{ name: "read_files", arguments: '{"paths":null}' }] }],
    ["was only text", { text: ENVELOPE }],
    ["has a sibling", { calls: [MISTYPED, GOOD] }],
  ])("a call is not forced if it %s", async (_, reply) => {
    const { step, requests } = await start([reply]);
    await step();
    expect(requests[1].body.tools).toEqual(requests[0].body.tools);
    expect(requests[1].body.tool_choice).toBeUndefined();
  });
});

test("a server that refuses a constrained retry is asked plainly, then and later", async () => {
  const refusal = failWith(400, { message: "strict is not supported" });
  const server = await scriptedServer([
    { calls: [MISTYPED] },
    refusal,
    { calls: [GOOD] },
    { calls: [MISTYPED] },
    { calls: [GOOD] },
  ]);
  const { step } = chat(testCoach(), server);
  for (let turn = 0; turn < 2; turn++) expect((await step()).choices[0].message.tool_calls).toHaveLength(1);
  expect(server.requests.map(({ body }) => body.tool_choice)).toEqual([
    undefined,
    "required",
    undefined,
    undefined,
    undefined,
  ]);
});

test("a way of asking again that never works is given up, for that model alone", async () => {
  const server = await scriptedServer(times(99, {}));
  const fetch = wrapFetch(testCoach());
  const requestsFor = async (model) => {
    const before = server.requests.length;
    await hostOf(APIS.chat, { origin: server.origin, fetch, model }).step();
    return server.requests.length - before;
  };
  const counts = [];
  for (let turn = 0; turn < 7; turn++) counts.push(await requestsFor("mute"));
  expect(counts).toEqual([3, 3, 3, 3, 3, 1, 1]);
  expect(await requestsFor("other")).toBe(3);
});

test("after three confirmations, a call in text runs at once", async () => {
  const server = await scriptedServer(times(7, { text: ENVELOPE }));
  const coach = testCoach();
  for (let turn = 0; turn < 4; turn++)
    expect((await chat(coach, server).step()).choices[0].message.tool_calls).toHaveLength(1);
  expect(server.requests).toHaveLength(7);
});

test("a call in text that could not run is told why when it is asked about", async () => {
  const server = await scriptedServer([{ text: '<tool_call>\n{"name": "remove", "arguments": {}}\n</tool_call>' }]);
  await chat(testCoach(), server).step();
  expect(historyOf(server.requests[1]).at(-1).content).toContain("`path` is required");
});

test("a call in text is constrained once the model has confirmed it", async () => {
  const text = `<tool_call>\n{"name": "read_files", "arguments": ${MISTYPED.arguments}}\n</tool_call>`;
  const server = await scriptedServer([{ text }, { text }, { calls: [GOOD] }]);
  await chat(testCoach(), server).step();
  expect(server.requests.map(({ body }) => body.tool_choice)).toEqual([undefined, undefined, "required"]);
});

test("a result that the model invents in answer to a bounce is no answer", async () => {
  const server = await scriptedServer([
    { calls: [HOPELESS] },
    { text: "<tool_response>ok</tool_response>" },
    { calls: [GOOD] },
  ]);
  expect((await chat(testCoach(), server).step()).choices[0].message.tool_calls).toMatchObject([{ function: GOOD }]);
});

test("a retry of a prefill is that one turn and its bounce, with nothing left to continue", async () => {
  const server = await scriptedServer([{ text: " remove it.", calls: [HOPELESS] }]);
  const history = [
    { role: "user", content: "Tidy." },
    { role: "assistant", content: "I will" },
  ];
  const fields = { continue_final_message: true, add_generation_prompt: false };
  await hostOf(APIS.chat, { origin: server.origin, fetch: wrapFetch(testCoach()), history, fields }).step();
  expect(historyOf(server.requests[1]).slice(2)).toMatchObject([{ content: "I will remove it." }, { role: "tool" }]);
  expect(Object.keys(server.requests[1].body).filter((key) => key in fields)).toEqual([]);
});

test("an unknown ending for retries is refused at once", () => {
  expect(() => wrapFetch(testCoach(), { whenRetriesEnd: "run" })).toThrow('"explain" or "host"');
});
