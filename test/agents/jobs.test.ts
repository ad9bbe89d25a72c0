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

const withTools = (job) => job.requests.filter(({ tools }) => tools?.length);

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
      expect(
        withTools(job)
          .at(-1)
          .messages.filter(({ role }) => role === "tool"),
      ).toHaveLength(5);
    }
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
