import { describe, expect, it } from "vitest";
import { AGENTS, CONTEXT_WINDOW, calling, MODEL, opencode, runJob, SUMMARY } from "./harness.js";

const SENTENCE = "Measure twice before you write.";

function lessonsFor({ pathKey }) {
  const example = {
    tool: "write",
    request: "Keep the words walrus marmalade in tusk-recipes.txt.",
    arguments: { [pathKey]: "tusk-recipes.txt", content: "walrus marmalade" },
    result: "Saved tusk-recipes.txt.",
  };
  return { models: { [MODEL]: { sentences: [SENTENCE], examples: [example] } } };
}

function* fillsItsContext({ pathKey }) {
  const write = (name) => calling("write", { [pathKey]: name, content: "text" });
  yield write("before.txt");
  yield { ...write("full.txt"), promptTokens: CONTEXT_WINDOW - 1000 };
  yield write("after.txt");
}

const callsIn = ({ messages }) => messages.flatMap(({ tool_calls = [] }) => tool_calls);

describe.each(AGENTS)("$name", (agent) => {
  it("has the lessons before and after a compaction, and none in a request for a title or a summary", async () => {
    const job = await runJob(agent, { route: "run", config: lessonsFor(agent), model: fillsItsContext(agent) });
    expect(job.code).toBe(0);
    expect(job.file("after.txt")).toBe("text");

    const turns = job.requests.filter(({ tools }) => tools?.length);
    expect(turns.map((turn) => JSON.stringify(turn).includes(SUMMARY))).toEqual([false, false, true, true]);
    for (const turn of turns) {
      expect(turn.messages[0].content).toContain(SENTENCE);
      const shown = callsIn(turn).map((call) => call.function.arguments.includes("walrus marmalade"));
      expect([shown.indexOf(true), shown.lastIndexOf(true)]).toEqual([0, 0]);
    }

    const others = job.requests.filter((request) => !turns.includes(request)).map((request) => JSON.stringify(request));
    expect(others.filter((text) => text.includes("before.txt"))).toHaveLength(1);
    expect(others.filter((text) => text.includes("title generator"))).toHaveLength(agent === opencode ? 1 : 0);
    for (const text of [...others, job.stdout, job.stderr]) expect(text).not.toMatch(/walrus|tusk|Measure twice/);
    expect(() => job.file("tusk-recipes.txt")).toThrow("ENOENT");
  });
});
