import fc from "fast-check";
import { createCoach, memoryStore } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { expect, test } from "vitest";
import { EACH_API, hostOf } from "../adapters/apis.js";
import { callsIn, resultsIn, SYSTEM } from "../adapters/fixtures.js";
import { scriptedServer } from "../support/scripted-server.js";

const settings = { numRuns: Number(process.env.FUZZ_RUNS ?? 30), seed: Number(process.env.FUZZ_SEED ?? 1) };

const read = (args, id) => ({ name: "read_files", arguments: JSON.stringify(args), id });
const good = (value, id) => read({ paths: [value] }, id);
const bad = (value, id) => ({ name: "remove", arguments: JSON.stringify({ victim: [value] }), id });
const envelope = ({ name, arguments: text }) => `<tool_call>\n{"name": "${name}", "arguments": ${text}}\n</tool_call>`;

/** What a model may reply, with a planted value in it. */
const REPLIES = [
  (value, id) => ({ calls: [good(value, id)] }),
  (value, id) => ({ text: `About ${value}.`, calls: [good(value, id), good(`${value}/b`, id)] }),
  (value, id) => ({ calls: [read({ paths: value, limit: "5" }, id)] }),
  (value, id) => ({ reasoning: value, calls: [bad(value, id)] }),
  (value, id) => ({ calls: [bad(value, id), good(value)] }),
  (value, id) => ({ calls: [{ name: `open ${value}`, arguments: "{}", id }] }),
  (value, id) => ({ calls: [{ name: "remove", arguments: `{"path":"${value}`, id }], cutOff: true }),
  (value) => ({ text: envelope(good(value)) }),
  (value) => ({ text: `I cannot find ${value}.` }),
  () => ({}),
];

const turn = fc.record({
  caller: fc.constantFrom(0, 1),
  gateway: fc.constantFrom(0, 1),
  model: fc.constantFrom("small", "small", "large"),
  mishap: fc.constantFrom(undefined, undefined, undefined, "store lost", "store failing", "history trimmed", "restart"),
  toolFails: fc.boolean(),
  attempts: fc.array(fc.tuple(fc.nat(REPLIES.length - 1), fc.constantFrom(undefined, null, "call_0")), {
    minLength: 3,
    maxLength: 3,
  }),
});
const route = fc.record({
  turns: fc.array(turn, { minLength: 2, maxLength: 10 }),
  clock: fc.boolean(),
  /** How the two callers' first requests differ. */
  apart: fc.constantFrom("key", "key, under one name", "picture"),
  whenRetriesEnd: fc.constantFrom("explain", "host"),
});

/** Two gateways on one store, which can be lost or can fail, and of which all that was ever written is kept. */
function deployment(whenRetriesEnd) {
  const state = { inner: memoryStore(), failing: false, written: [], coaches: [] };
  const method =
    (name) =>
    async (...args) => {
      if (state.failing) throw new Error("The store is down.");
      if (name === "write") state.written.push(JSON.stringify(args));
      return state.inner[name](...args);
    };
  const store = Object.fromEntries(["read", "list", "write", "recall"].map((name) => [name, method(name)]));
  const start = () => {
    state.coaches.push(createCoach({ store, host: "test", onWarning() {} }));
    return wrapFetch(state.coaches.at(-1), { whenRetriesEnd });
  };
  return Object.assign(state, { start, gateways: [start(), start()] });
}

const asSent = ({ id, name, input }, hasIds) => ({ id: hasIds ? id : undefined, name, input });
const withoutNotes = ({ text }) => text.replace(/^(?:<repair_note>.*?<\/repair_note>\n)+/s, "");

test.each(EACH_API)(
  "$name, streaming: $stream: the server gets the host's history, and nobody else's",
  async ({ name, api, stream }) => {
    const server = await scriptedServer();
    const hasIds = name !== "ollama";

    const property = fc.asyncProperty(route, async ({ turns, clock, apart, whenRetriesEnd }) => {
      const world = deployment(whenRetriesEnd);
      const callers = ["PLANTED-ann", "PLANTED-bob"].map((mark, index) => {
        const key = apart === "picture" ? "shared" : `${mark}-key`;
        const headers = apart === "key, under one name" ? { "x-toolcoach-conversation": "PLANTED-name" } : {};
        const history = apart === "picture" ? [api.picture("Tidy this.", `AAA${index}`)] : undefined;
        return { mark, turns: [], ...hostOf(api, { origin: server.origin, stream, key, headers, history }) };
      });

      for (const [index, { caller, gateway, model, mishap, toolFails, attempts }] of turns.entries()) {
        const host = callers[caller];
        world.failing = mishap === "store failing";
        if (mishap === "store lost") world.inner = memoryStore();
        if (mishap === "restart") world.gateways[gateway] = world.start();
        if (mishap === "history trimmed" && host.turns.length > 0) host.history.splice(1, host.turns.shift().length);
        const planted = (attempt) => `${host.mark}-${index}-${attempt}`;
        server.steps.splice(0, Infinity, ...attempts.map(([kind, id], attempt) => REPLIES[kind](planted(attempt), id)));
        server.requests.length = 0;

        const earlier = host.turns.flatMap(({ calls }) => calls);
        const before = host.history.length;
        const system = clock ? `${SYSTEM} It is 12:0${index}.` : SYSTEM;
        const execute = (tool) => `${toolFails || tool !== "read_files" ? "Error: ENOENT " : ""}${planted("result")}`;
        const fields = name === "responses" ? { store: gateway === 0 } : {};
        const { calls } = await host.step(execute, { fetch: world.gateways[gateway], model, system, fields });
        host.turns.push({ calls, length: host.history.length - before });

        for (const [attempt, request] of server.requests.entries()) {
          // A retry has this turn's failed attempts after the history, and the first request has nothing more.
          const ofHistory = (list) => list.slice(0, attempt === 0 ? undefined : earlier.length);
          const expected = earlier.map((call) => asSent({ ...call, name: call.name.replace(" ", "_") }, hasIds));
          expect(ofHistory(callsIn(request)).map((call) => asSent(call, hasIds))).toEqual(expected);
          expect(ofHistory(resultsIn(request)).map(withoutNotes)).toEqual(earlier.map(({ output }) => output));
          expect(request.text).not.toContain(callers[1 - caller].mark);
        }
        const ids = [...earlier, ...calls].map(({ id }) => id);
        if (hasIds) expect(new Set(ids).size).toBe(ids.length);
      }

      world.failing = false;
      await Promise.all(world.coaches.map((coach) => coach.close()));
      expect(world.written.length).toBeGreaterThan(0);
      expect(world.written.join()).not.toMatch(/planted/i);
    });
    await fc.assert(property, settings);
  },
  0,
);
