import { createCoach, createRepairer, memoryStore } from "toolcoach";
import { describe, expect, it } from "vitest";
import { object } from "./helpers.js";

const tool = (name) => ({ name, inputSchema: object({ path: { type: "string" } }) });

describe("an alias of a tool's name", () => {
  const toolOptions = { read_file: { nameAliases: ["cat", "open"] }, open_url: { nameAliases: ["open"] } };
  const call = (names, name) =>
    createRepairer(names.map(tool), { toolOptions }).repair({ name, arguments: '{"path":"a"}' });

  it("gives way to a tool that has that name", () => {
    expect(call(["read_file", "open_url", "cat"], "cat")).toMatchObject({ outcome: "clean", name: "cat" });
  });

  it("bounces when two tools claim it", () => {
    expect(call(["read_file", "open_url"], "open").reason).toBe("unknown-tool");
  });
});

describe("options under a name that no tool has", () => {
  const settings = (name, warnings) => ({
    toolOptions: { [name]: { lenient: true } },
    onWarning: (text) => warnings.push(text),
  });

  it("get one warning from a repairer, with the likely name", () => {
    const warnings = [];
    createRepairer([tool("read_file")], settings("readFile", warnings));
    expect(warnings).toEqual([expect.stringMatching(/"readFile".*Did you mean "read_file"/)]);
  });

  it.each([
    ["fetch", 1],
    ["search", 0],
  ])("are judged by a coach over all its conversations: %s", async (name, count) => {
    const warnings = [];
    const coach = createCoach({ store: memoryStore(), ...settings(name, warnings) });
    for (const offered of ["read_file", "search"]) await coach.conversation({ model: "m", tools: [tool(offered)] });
    await coach.close();
    expect(warnings).toEqual(Array(count).fill(expect.stringContaining(`"${name}"`)));
  });
});
