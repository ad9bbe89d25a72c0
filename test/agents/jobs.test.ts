import { describe, expect, it } from "vitest";
import { AGENTS, calling, runJob } from "./harness.js";

const files = { "in.txt": "first line\nsecond line\n" };

/** Sends each attempt in turn, until a result shows that one has worked. */
function* until(worked, attempts) {
  for (const attempt of attempts) if (worked.test(yield attempt)) return;
}

/** Makes two mistakes that can be repaired and one that cannot, and corrects itself when a result says so. */
function* faultyModel({ pathKey }) {
  yield* until(/first line/, [
    calling("read", { [pathKey]: "in.txt", limit: "1" }),
    calling("read", { [pathKey]: "in.txt", limit: 1 }),
  ]);
  yield* until(/wrote/i, [
    calling("write", `{'${pathKey}': 'one.txt', 'content': 'one'}`),
    calling("write", { [pathKey]: "one.txt", content: "one" }),
  ]);
  yield* until(/wrote/i, [
    calling("write", { [pathKey]: "two.txt" }),
    calling("write", { [pathKey]: "two.txt", content: "two" }),
  ]);
}

/** Leaves the content out more often than the gateway would ever ask again. */
function* stubbornModel({ pathKey }) {
  const attempts = ["a", "b", "c", "d"].map((name) => calling("write", { [pathKey]: `${name}.txt` }));
  yield* until(/wrote/i, [...attempts, calling("write", { [pathKey]: "out.txt", content: "at last" })]);
}

/** Is cut off twice in mid-call, which is never handed to an agent. */
function* interruptedModel({ pathKey }) {
  const cut = { ...calling("write", `{"${pathKey}": "half.txt", "content": "ha`), cutOff: true };
  yield* until(/wrote/i, [cut, cut, calling("write", { [pathKey]: "out.txt", content: "whole" })]);
}

const withTools = (job) => job.requests.filter(({ tools }) => tools?.length);
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === "tool");

describe.each(AGENTS)("$name", (agent) => {
  it("finishes a job with faults in fewer requests than when it speaks to the server directly", async () => {
    const run = (route) => runJob(agent, { route, files, model: faultyModel(agent) });
    const [direct, served, launched] = [await run("direct"), await run("serve"), await run("run")];
    for (const job of [direct, served, launched]) {
      expect(job).toMatchObject({ code: 0, stdout: expect.stringContaining("Done."), editedSettings: [] });
      expect([job.file("one.txt"), job.file("two.txt")]).toEqual(["one", "two"]);
    }
    for (const job of [served, launched]) {
      expect(withTools(job)).toHaveLength(5);
      expect(job.requests.length).toBeLessThan(direct.requests.length);
    }
    expect(launched.stderr).toContain("4 tool calls, 2 repaired, 1 bounced");
  });

  it("finishes a job whose mistakes outlast the retries, in no more requests", async () => {
    const run = (route) => runJob(agent, { route, model: stubbornModel(agent) });
    const direct = await run("direct");
    for (const job of [direct, await run("serve"), await run("run")]) {
      expect(job).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
      expect(job.file("out.txt")).toBe("at last");
      expect(job.requests.length).toBeLessThanOrEqual(direct.requests.length);
      // No attempt was hidden from the agent, and none was added to its history.
      expect(resultsIn(withTools(job).at(-1))).toHaveLength(5);
    }
  });

  it("finishes that job under another name too, when the retries run out and the call is left to it", async () => {
    const job = await runJob(agent, {
      route: "serve",
      headers: { "User-Agent": "unknown-agent" },
      flags: ["--when-retries-end", "host"],
      model: stubbornModel(agent),
    });
    expect([job.code, job.file("out.txt")]).toEqual([0, "at last"]);
    // Five attempts and the closing words, as when sent direct. It saw only the last attempt of each turn.
    expect(withTools(job)).toHaveLength(6);
    expect(resultsIn(withTools(job).at(-1))).toHaveLength(2);
  });

  it("never runs a call that was cut off, and finishes the job", async () => {
    const job = await runJob(agent, { route: "run", model: interruptedModel(agent) });
    expect([job.code, job.file("out.txt"), withTools(job).length]).toEqual([0, "whole", 4]);
    expect(() => job.file("half.txt")).toThrow("ENOENT");
  });

  it("is told which call did not run when the retries end, if the user asks for that", async () => {
    const flags = ["--when-retries-end", "explain"];
    const job = await runJob(agent, { route: "run", flags, model: stubbornModel(agent) });
    expect(job.stdout).toMatch(/write.+not run/);
    expect(withTools(job)).toHaveLength(3);
  });

  it("goes through `run` when its own arguments name a model of its own settings", async () => {
    const job = await runJob(agent, { route: "run", ownModel: true, files, model: faultyModel(agent) });
    expect(job).toMatchObject({ code: 0, editedSettings: [], stderr: expect.stringContaining("2 repaired") });
  });
});
