import { join } from "node:path";
import { Value } from "@sinclair/typebox/value";
import { afterEach, describe, expect, it, vi } from "vitest";
import { CoachEvent } from "../../src/telemetry/events.js";
import { CLEAN, coaching, filesIn, INVALID, NOW, REPAIRABLE, TOOLS, temporaryFolder } from "../store/helpers.js";
import { startScript } from "../store/processes.js";

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

describe("events", () => {
  it("are not made for valid calls", async () => {
    const { coach, chat, events } = await coaching();
    await chat.wrap(() => "ok")(CLEAN.name, CLEAN.arguments);
    await coach.close();
    expect(events).toEqual([]);
  });

  it("tell of a repair once, with how its tool ended", async () => {
    const { coach, chat, events } = await coaching({ host: "box", now: () => NOW }, { id: "chat-1" });
    await chat.wrap(() => "ok")(chat.prepare(REPAIRABLE));
    const failing = chat.wrap(() => Promise.reject(new Error("disk")));
    await expect(failing(REPAIRABLE.name, REPAIRABLE.arguments)).rejects.toThrow("disk");
    await coach.close();

    const first = {
      type: "repair",
      version: 1,
      at: NOW,
      host: "box",
      endpoint: "",
      model: "small",
      conversation: expect.stringMatching(/^[0-9a-f]{16}$/),
      tool: "read",
      fingerprint: "numberFromString",
      repairs: [{ mode: "numberFromString", path: "/limit", sent: "string", ran: expect.any(String) }],
      taught: { notes: ["numberFromString"], rules: [] },
      succeeded: true,
    };
    expect(events).toEqual([first, { ...first, taught: { notes: [], rules: [] }, succeeded: false }]);
  });

  it("of alike repairs stay apart, whatever a listener does to them", async () => {
    const folder = temporaryFolder();
    const seen = [];
    const onEvent = (event) => event.type === "repair" && seen.push(event.repairs.pop().path);
    const inputSchema = { type: "object", properties: { a: { type: "integer" }, b: { type: "integer" } } };
    const tools = ["one", "two"].map((name) => ({ name, inputSchema }));
    const { coach, chat } = await coaching({ store: folder, onEvent, notes: false }, { tools });
    const sent = ["one/a", "one/a", "one/b", "two/b", "one/a"];
    for (const [name, field] of sent.map((each) => each.split("/")))
      await chat.wrap(() => "ok")(name, { [field]: "1" });
    await coach.close();
    expect(seen).toEqual(["/a", "/a", "/b", "/b", "/a"]);
    const logged = filesIn(folder)["events.jsonl"].trim().split("\n").slice(0, sent.length).map(JSON.parse);
    expect(logged.map(({ tool, repairs }) => tool + repairs[0].path)).toEqual(sent);
  });

  it("stop waiting for a call that has not run within a minute, and do not repeat when it does", async () => {
    const { coach, chat, events } = await coaching();
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    const prepared = chat.prepare(REPAIRABLE);
    await vi.advanceTimersByTimeAsync(29_000);
    expect(events).toEqual([]);
    await vi.advanceTimersByTimeAsync(31_000);
    expect(events).toMatchObject([{ type: "repair", succeeded: null }]);
    await chat.wrap(() => "ok")(prepared);
    await coach.close();
    expect(events).toHaveLength(1);
  });

  it("do not pile up behind calls that never run", async () => {
    const { coach, chat, events } = await coaching();
    for (let n = 0; n < 10_000; n++) chat.prepare(REPAIRABLE);
    expect(events.length).toBeGreaterThanOrEqual(10_000 - 2048);
    await coach.close();
    expect(events.filter(({ type }) => type === "repair")).toHaveLength(10_000);
  });

  it("of every type match their schema and reach the log", async () => {
    const folder = temporaryFolder();
    const { coach, chat, events } = await coaching({ store: folder });
    for (let n = 0; n < 4; n++) chat.prepare(REPAIRABLE);
    for (let n = 0; n < 4; n++) chat.prepare(INVALID);
    await coach.conversation({ model: "small", tools: TOOLS });
    expect(filesIn(folder)).not.toHaveProperty(["events.jsonl"]);
    await coach.close();

    expect(new Set(events.map(({ type }) => type))).toEqual(new Set(["repair", "bounce", "stuck", "rule"]));
    for (const event of events) expect(Value.Parse(["Clone", "Clean", "Assert"], CoachEvent, event)).toEqual(event);
    expect(filesIn(folder)["events.jsonl"]).toBe(events.map((event) => `${JSON.stringify(event)}\n`).join(""));
  });

  it.each([
    ["throws", () => JSON.parse("{")],
    ["rejects", () => Promise.reject(new Error(crypto.randomUUID()))],
  ])("cost one warning and no call when the listener %s", async (_how, onEvent) => {
    const { chat, warnings } = await coaching({ onEvent });
    for (let n = 0; n < 2; n++) expect(await chat.wrap(() => "ok")(chat.prepare(REPAIRABLE))).toContain("ok");
    expect(warnings).toEqual([expect.stringContaining("listener failed")]);
  });

  it("are printed to standard error under TOOLCOACH_DEBUG", async () => {
    const script = `(await createCoach().conversation({ model: "a\\u009b2Jb", tools })).prepare(repairable);`;
    const env = { TOOLCOACH_STORE: temporaryFolder(), TOOLCOACH_DEBUG: "1" };
    const { stdout, stderr } = await startScript(script, { env }).ended;
    expect(stdout).toBe("");
    expect(JSON.parse(stderr.replace(/^toolcoach /, ""))).toMatchObject({ type: "repair", model: "a 2Jb" });
  });
});

describe("the event log", () => {
  const long = "x".repeat(200);

  async function filesAfterBounces(options, rounds = 1, bounces = 1) {
    const folder = temporaryFolder();
    const { coach, chat } = await coaching(
      { store: folder, onEvent: undefined, ...options(folder) },
      { endpoint: long },
    );
    for (let round = 0; round < rounds; round++) {
      for (let n = 0; n < bounces; n++) chat.prepare(INVALID);
      await coach.close();
    }
    const { "store.json": _store, ...others } = filesIn(folder);
    return others;
  }

  it("is turned off by an option or a variable", async () => {
    expect(await filesAfterBounces(() => ({ eventLog: false }))).toEqual({});
    vi.stubEnv("TOOLCOACH_EVENT_LOG", "0");
    expect(await filesAfterBounces(() => ({}))).toEqual({});
  });

  it("can be put elsewhere", async () => {
    const files = await filesAfterBounces((folder) => ({ eventLog: join(folder, "a", "b", "log") }));
    expect(Object.keys(files)).toEqual([join("a", "b", "log")]);
  });

  it("keeps two bounded files of whole lines", async () => {
    const files = await filesAfterBounces(() => ({ host: long }), 3, 2400);
    expect(Object.keys(files).sort()).toEqual(["events.jsonl", "events.jsonl.1"]);
    for (const text of Object.values(files)) {
      expect(text.length).toBeLessThan(4.5 * 2 ** 20);
      expect(
        text
          .trimEnd()
          .split("\n")
          .every((line) => JSON.parse(line).model === "small"),
      ).toBe(true);
    }
  });
});
