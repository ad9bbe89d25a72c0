import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createCoach } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";
import { scriptedServer } from "../support/scripted-server.js";
import {
  ANTHROPIC_TOOLS,
  CHAT_TOOLS,
  callsIn,
  GOOD,
  HOPELESS,
  PROMPT,
  RESPONSES_TOOLS,
  resultsIn,
  STRINGIFIED,
  SYSTEM,
} from "./fixtures.js";
import { gatewayFor } from "./gateway-process.js";

// The gateway reuses its work on a conversation's earlier requests. None of that may show in what it sends.

/** Long enough for each turn to be worth keeping. */
const OUTPUT = 'One line of "output", with é and {[,]} in it.\n'.repeat(100);
const GO_ON = { role: "user", content: `Go on.\n${OUTPUT}` };

/** For each API: a request, and the messages that a host adds to its history after an answer. */
const HOSTS = {
  "/chat/completions": {
    tools: CHAT_TOOLS,
    body: (system, messages, tools) => ({ messages: [{ role: "system", content: system }, ...messages], tools }),
    turn({ choices: [{ message }] }, content) {
      const results = message.tool_calls?.map(({ id }) => ({ role: "tool", tool_call_id: id, content }));
      return [message, ...(results ?? [GO_ON])];
    },
  },
  "/messages": {
    tools: ANTHROPIC_TOOLS,
    body(system, messages, tools) {
      const last = messages.at(-1);
      const blocks = Array.isArray(last.content) ? last.content : [{ type: "text", text: last.content }];
      const cached = { ...last, content: blocks.map((block) => ({ ...block, cache_control: { type: "ephemeral" } })) };
      return { system, tools, messages: messages.with(-1, cached) };
    },
    turn({ content: blocks }, content) {
      const is_error = content.startsWith("ENOENT");
      const results = blocks.flatMap(({ id }) =>
        id ? { type: "tool_result", tool_use_id: id, content, is_error } : [],
      );
      return [{ role: "assistant", content: blocks }, results.length > 0 ? { role: "user", content: results } : GO_ON];
    },
  },
  "/responses": {
    tools: RESPONSES_TOOLS,
    body: (instructions, input, tools) => ({ input, tools, instructions }),
    turn({ output: items }, output) {
      const results = items.flatMap(({ call_id }) =>
        call_id ? { type: "function_call_output", call_id, output } : [],
      );
      return [...items, ...(results.length > 0 ? results : [GO_ON])];
    },
  },
};

async function setUp(path = "/chat/completions", options = {}) {
  const settings = { rules: false, host: "test", ...options };
  const config = join(temporaryFolder(), "config.json");
  writeFileSync(config, JSON.stringify(settings));
  const upstream = await scriptedServer();
  const gateway = await gatewayFor(upstream, ["--config", config]);
  const host = HOSTS[path];

  /** What a new process on the same store would send. */
  async function sentAfresh(body) {
    const coach = createCoach({ ...settings, store: gateway.store });
    const echo = async (_url, init) => new Response(init.body, { status: 500 });
    const response = await wrapFetch(coach, { fetch: echo })(upstream.url + path, { method: "POST", body });
    await coach.close();
    return response.text();
  }

  const talk = {
    system: SYSTEM,
    tools: host.tools,
    output: OUTPUT,
    gateway,
    turns: [[{ role: "user", content: PROMPT }]],
    async step(replies = [{ calls: [GOOD] }], output = talk.output) {
      const body = JSON.stringify({ model: "m", ...host.body(talk.system, talk.turns.flat(), talk.tools) });
      const count = upstream.requests.length;
      upstream.steps.push(...replies);
      const answer = await (await fetch(gateway.url + path, { method: "POST", body })).json();
      talk.turns.push(host.turn(answer, output));
      return { body, sent: upstream.requests[count] };
    },
    async checkedStep(...given) {
      const { body, sent } = await talk.step(...given);
      expect(sent.text).toBe(await sentAfresh(body));
      return sent;
    },
    async checkedSteps(count) {
      for (let step = 1; step < count; step++) await talk.checkedStep();
      return talk.checkedStep();
    },
  };
  return talk;
}

async function eventfulTurns(talk) {
  await talk.checkedStep([{ calls: [{ ...STRINGIFIED, id: "call_0" }] }]);
  await talk.checkedStep([{ calls: [HOPELESS] }, { calls: [GOOD] }], `ENOENT: no such file or directory\n${OUTPUT}`);
  await talk.checkedStep([{ calls: [HOPELESS] }, { text: "I cannot remove that." }]);
  await talk.checkedStep([{ thinking: "Two at once.", calls: [HOPELESS, STRINGIFIED] }]);
  await talk.checkedStep([{ calls: [HOPELESS] }, { calls: [{ ...GOOD, id: "call_1" }] }]);
  return talk.checkedSteps(4);
}

const replaced = (value, from, to) => JSON.parse(JSON.stringify(value).replaceAll(from, to));

describe.each(Object.keys(HOSTS))("%s", (path) => {
  test("notes, guidance, bounces and retries stay in a history that grows", async () => {
    const sent = await eventfulTurns(await setUp(path));
    const results = resultsIn(sent).map(({ text }) => text);
    expect(results[0]).toMatch(/^<repair_note>/);
    expect(results.filter((text) => text.includes("was not run"))).toHaveLength(4);
    expect(results.filter((text) => /.\nENOENT/.test(text))).toHaveLength(1);
  });

  test.each([
    ["long", OUTPUT],
    ["short", "One line."],
  ])("a host may edit, drop and regenerate any part of it, with %s results", async (_, output) => {
    const talk = Object.assign(await setUp(path), { output });
    await eventfulTurns(talk);
    for (const edit of [
      () => talk.turns.splice(-2, 1, replaced(talk.turns.at(-2), "One line", "The line")),
      () => talk.turns.splice(-1),
      () => talk.turns.splice(-2),
      () => talk.turns.splice(-3),
      () => talk.turns.splice(-3, 3, [GO_ON]),
      () => talk.turns.splice(-4, 1),
      () => talk.turns.splice(2, 1, replaced(talk.turns[2], "One line", "The line")),
      () => Object.assign(talk, { system: SYSTEM.toUpperCase() }),
    ]) {
      edit();
      await talk.checkedSteps(4);
    }
  });

  test("an id from an early turn is not given out again", async () => {
    const talk = await setUp(path);
    await eventfulTurns(talk);
    await talk.checkedStep([{ calls: [{ ...GOOD, id: "call_0" }] }]);
    const ids = callsIn(await talk.checkedStep()).map(({ id }) => id);
    expect(new Set(ids).size).toBe(ids.length);
  });

  test("the text protocol is the same", async () => {
    const talk = await setUp(path, { textCalls: "protocol" });
    const call = `<tool_call>{"name":"read_files","arguments":${GOOD.arguments}}</tool_call>`;
    for (let step = 0; step < 6; step++) await talk.checkedStep([{ text: call }]);
    const { body, text } = await talk.checkedStep([{ text: "Done." }]);
    expect(body.tools).toBeUndefined();
    expect(text.split("One line").length - 1).toBe(600);
  });
});

test("a long conversation counts as one, and each of its calls once", async () => {
  const talk = await setUp();
  for (let step = 0; step < 9; step++) await talk.step([{ calls: [STRINGIFIED] }]);
  await talk.gateway.stop();
  const { stdout } = await startCommand(["health", "--json", "--store", talk.gateway.store]).ended;
  expect(JSON.parse(stdout).models).toMatchObject([{ repaired: 9, afterRepair: { succeeded: 8 } }]);
  const events = readFileSync(join(talk.gateway.store, "events.jsonl"), "utf8").trim().split("\n").map(JSON.parse);
  // The first call comes before the conversation has its id.
  const repairs = events.filter(({ type }) => type === "repair").slice(1);
  expect(repairs).toHaveLength(8);
  expect(new Set(repairs.map(({ conversation }) => conversation)).size).toBe(1);
});

test("old calls are healed anew when the tools change", async () => {
  const talk = await setUp();
  await talk.checkedSteps(6);
  const { paths } = talk.tools[0].function.parameters.properties;
  talk.tools = replaced(talk.tools, JSON.stringify(paths), '{"type":"string"}');
  expect(callsIn(await talk.checkedStep())[0].input).toEqual({ paths: "é.md" });
});

describe("a fork that changes what is known of an old turn shows in the longer branch", () => {
  const PROSE = { text: "Nothing to remove." };

  /** Goes on from the history for a while, lets a fork answer from `kept` turns, and returns the next request. */
  async function afterFork(talk, kept, replies) {
    await talk.checkedSteps(4);
    const branch = [...talk.turns];
    talk.turns.splice(kept);
    await talk.step(replies);
    talk.turns = branch;
    return (await talk.step()).sent;
  }

  test.each([
    ["that the gateway relayed", (talk) => talk.step([PROSE])],
    ["from elsewhere", (talk) => talk.turns.push([{ role: "assistant", content: PROSE.text }, GO_ON])],
  ])("by giving again, after a bounce, a reply %s", async (_, reply) => {
    const talk = await setUp();
    await talk.checkedSteps(2);
    await reply(talk);
    expect((await afterFork(talk, 3, [{ calls: [HOPELESS] }, PROSE])).text).toContain("was not run");
  });

  test("by ending on a failure that the branch passed over", async () => {
    const talk = await setUp();
    await talk.checkedSteps(2);
    await talk.step(undefined, `ENOENT: no such file or directory\n${OUTPUT}`);
    talk.turns.push([{ role: "assistant", content: PROSE.text }, GO_ON]);
    expect(resultsIn(await afterFork(talk, 4))[2].text).toMatch(/.\nENOENT/);
  });
});
