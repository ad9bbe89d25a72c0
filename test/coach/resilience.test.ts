import { memoryStore } from "toolcoach";
import { afterEach, describe, expect, it, vi } from "vitest";
import { BASE, notesIn, quotedNumber, send, setUp, valid } from "./helpers.js";

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

/** A store that can be "down", "hung", or "deaf": a write then arrives but its answer is lost. */
function flakyStore() {
  const real = memoryStore();
  const store = { state: "up" };
  for (const method of ["read", "list", "write", "recall"]) {
    store[method] = async (...args) => {
      if (store.state === "hung") await new Promise(() => {});
      if (store.state === "down") throw new Error(`${method} refused`);
      const answer = await real[method](...args);
      if (store.state === "deaf" && method === "write") throw new Error("connection lost");
      return answer;
    };
  }
  return store;
}

describe("when the store fails", () => {
  it.each(["down", "deaf"])("calls go on with the known rules, and counts arrive once (%s)", async (state) => {
    const store = flakyStore();
    const { teach, prompt, model, warnings, coach } = setUp({ store });
    await teach();
    const ruled = await prompt();
    await coach.health();

    store.state = state;
    for (const calls of [5, 7]) {
      await teach(quotedNumber, 2);
      expect((await model()).calls).toBe(calls);
    }
    expect(await prompt({ id: "during" })).toBe(ruled);
    expect(warnings).toHaveLength(1);

    store.state = "up";
    await coach.close();
    expect(await setUp({ store }).model()).toMatchObject({ calls: 7, repaired: 7 });
  });

  it("retries by itself", async () => {
    vi.useFakeTimers();
    const store = flakyStore();
    store.state = "down";
    await setUp({ store }).teach();
    await vi.advanceTimersByTimeAsync(5000);
    store.state = "up";
    await vi.advanceTimersByTimeAsync(2000);
    expect((await setUp({ store }).model()).calls).toBe(3);
  });

  it("a conversation waits two seconds for a hung store, and the next not at all", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const store = flakyStore();
    const { prompt, warnings } = setUp({ store });
    store.state = "hung";
    const first = prompt();
    await vi.advanceTimersByTimeAsync(2000);
    expect([await first, await prompt()]).toEqual([BASE, BASE]);
    expect(warnings).toEqual([expect.stringContaining("no answer")]);
    store.state = "up";
  });
});

it("lets no failing clock, listener or warning handler fail a call", async () => {
  const fail = () => {
    throw new Error("broken");
  };
  vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  const { open, model } = setUp({ now: fail, onEvent: fail, onWarning: fail });
  expect(await (await open()).wrap(() => "ok")("scan", quotedNumber.arguments)).toMatch(/\nok$/);
  expect((await model()).repaired).toBe(1);
});

it.each([
  ["https://me:SECRET@api.example.com:8443/v1/SECRET?key=SECRET#SECRET", "https://api.example.com:8443"],
  ["https://me:SEC/RET@api.example.com/v1", "https://api.example.com"],
  ["me:SECRET@localhost:8080/SECRET", "127.0.0.1:8080"],
  ["api.example.com/v1?key=SECRET", "api.example.com"],
  ["openrouter/deepinfra", "openrouter/deepinfra"],
])("keeps no credentials from the endpoint %s", async (endpoint, kept) => {
  const { open, model } = setUp();
  send(await open({ endpoint }), valid);
  expect((await model()).endpoint).toBe(kept);
});

it("treats __proto__ and separators as ordinary names", async () => {
  const { open, model } = setUp();
  const names = ["__proto__", "a|b%7C"];
  const chat = await open({ model: "__proto__", tools: names.map((name) => ({ name, inputSchema: {} })) });
  for (const name of names) chat.prepare({ name, arguments: {} });
  expect((await model()).tools.map(({ tool }) => tool).sort()).toEqual(names);
});

it("keeps the totals and the busy tools through a flood of tool names", async () => {
  const { open, model, teach } = setUp();
  await teach(valid, 50);
  const flood = Array.from({ length: 3000 }, (_, index) => ({ name: `tool${index}`, inputSchema: { type: "object" } }));
  const chat = await open({ tools: flood });
  for (const { name } of flood) chat.prepare({ name, arguments: {} });
  const { calls, tools } = await model();
  expect(calls).toBe(3050);
  expect(tools.length).toBeLessThanOrEqual(300);
  expect(tools).toContainEqual(expect.objectContaining({ tool: "scan", calls: 50 }));
});

describe.each(["option", "variable"])("kill switches by %s", (way) => {
  function switchedOff(name) {
    if (way === "variable") vi.stubEnv(`TOOLCOACH_${name.toUpperCase()}`, "off");
    return setUp(way === "option" ? { [name]: false } : {});
  }

  it("enabled: calls run as sent, and nothing is stored", async () => {
    const { open, coach, events } = switchedOff("enabled");
    const execute = (await open({ id: "a" })).wrap((_, args) => args);
    expect(await execute("scan", '{"limit":"5"}')).toEqual({ limit: "5" });
    expect(await execute("scan", '{"path":"/tmp/bu')).toMatch(/cut off/i);
    expect([(await coach.health()).models, events]).toEqual([[], []]);
  });

  it("repair: the call bounces", async () => {
    expect((await switchedOff("repair").open()).prepare(quotedNumber).outcome).toBe("bounced");
  });

  it("notes: the call is repaired in silence", async () => {
    const execute = (await switchedOff("notes").open()).wrap((_, { limit }) => `got ${limit + 1}`);
    expect(await execute("scan", quotedNumber.arguments)).toBe("got 6");
  });

  it("rules: they are learnt but not shown", async () => {
    const { teach, prompt, mode, open } = switchedOff("rules");
    await teach();
    expect([await prompt(), (await mode()).rule]).toEqual([BASE, "active"]);
    expect(notesIn(await (await open()).wrap(() => "ok")("scan", quotedNumber.arguments))).toHaveLength(1);
  });
});

describe("a developer's mistake", () => {
  it.each([
    [{ store: new URL("file:///tmp/store") }, /`store` must be a folder's path, or a Store/],
    [{ store: "redis://user:secret@127.0.0.1" }, /^(?!.*secret).*redisStore\(url\)/],
    [{ host: 5 }, /`host` must be a string/],
    [{ now: Date.now() }, /`now` must be a function/],
  ])("in the options is named at once: %#", (options, message) => {
    expect(() => setUp(options)).toThrow(message);
  });

  it("in the clock or the tools is named too", async () => {
    const { open, teach, warnings } = setUp({ now: () => new Date() });
    await teach();
    expect(warnings).toEqual([expect.stringContaining("epoch milliseconds")]);
    await expect(open({ tools: undefined })).rejects.toThrow("`tools` must be a list");
  });
});

it("words each kind of bounce plainly in health", async () => {
  const { open, model } = setUp();
  const chat = await open();
  for (const sent of ['{"path": "a', "so", { limit: "x" }, { path: "a", order: "up" }])
    chat.prepare({ name: "scan", arguments: sent });
  chat.prepare({ name: "nope" });
  expect((await model()).unrepaired.map(({ summary }) => summary).sort()).toEqual([
    "/limit: string for integer, /path: missing",
    "/order: not an allowed value",
    "cut off",
    "no such tool",
    "not JSON",
  ]);
});
