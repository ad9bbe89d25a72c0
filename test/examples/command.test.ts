import { appendFileSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createCoach, memoryStore } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, it } from "vitest";
import { internalsOf } from "../../src/coach/create-coach.js";
import { askedTool, callFor, fails, goodWriter, hasExample, requestIn, says, setUp, TOOLS, teachable } from "./rig.js";

const rowOf = (stderr, label) =>
  stderr
    .split("\n")
    .find((line) => line.startsWith(`${label}  `))
    .split(/ {2,}/)
    .slice(1);
const bodiesOf = (server) => server.requests.map(({ body }) => body);
const inText = ({ calls: [call] }) => ({
  text: `<tool_call>{"name": "${call.name}", "arguments": ${call.arguments}}</tool_call>`,
});
const ORDER = { tool: "place_order", request: 'Get me "plum vinegar".', result: "ok" };

describe("a set that helps", () => {
  it("is printed as a section of the config file, after a table of right calls", async () => {
    const { examples, writer, learner } = await setUp();
    const { code, stdout, stderr } = await examples();

    expect(code).toBe(0);
    const request = 'Get me "kettle 25".';
    expect(JSON.parse(stdout)).toEqual({
      models: { small: { examples: [{ ...ORDER, request, arguments: callFor(request).arguments }] } },
    });
    expect(rowOf(stderr, "place_order")).toEqual([
      "20",
      "0% (0 to 16)",
      "100% (84 to 100)",
      "+100 (+76 to +100)",
      "0 to 0",
    ]);
    expect(rowOf(stderr, "Tools with no new example")[3]).toBe("0 (-9 to +9)");
    expect(rowOf(stderr, "All").slice(0, 4)).toEqual(["40", "50% (35 to 65)", "100% (91 to 100)", "+50 (+32 to +63)"]);
    expect(stderr).toMatch(/writer gets 48 requests.*\nThe learner gets up to 88.*\nwrite +1\/48/);
    expect([writer.requests.length, learner.requests.length]).toEqual([48, 88]);
  });

  it("is tested on the same other requests in both arms, with every tool on offer", async () => {
    const { examples, learner } = await setUp();
    await examples(["--requests", "45"]);

    const bodies = bodiesOf(learner);
    const [screened, without, taught] = [bodies.slice(0, 8), bodies.slice(8, 54), bodies.slice(54)];
    expect(taught.map(requestIn)).toEqual(without.map(requestIn));
    expect(new Set([...screened, ...without].map(requestIn)).size).toBe(54);
    expect(bodies.filter(hasExample)).toEqual(taught);
    expect(bodies.filter(({ tools }) => tools.length !== 2)).toEqual([]);
  });

  it.each(["off", "protocol"])("was shown as the printed section will show it (text calls: %s)", async (textCalls) => {
    const learn = (call, body) => (body.tools ? teachable(call, body) : inText(teachable(call, body)));
    const { examples, learner, file } = await setUp({ learn });
    const config = { models: { small: { textCalls, sentences: ["Be exact."] } } };
    const { stdout } = await examples(["--config", file("config.json", config)]);
    const measured = bodiesOf(learner).at(-1);

    const coach = createCoach({ ...JSON.parse(stdout), store: memoryStore() });
    const messages = [{ role: "system", content: "You are a helpful assistant." }, measured.messages.at(-1)];
    const tools = TOOLS.map(({ inputSchema, ...tool }) => ({
      type: "function",
      function: { ...tool, parameters: inputSchema },
    }));
    const body = JSON.stringify({ model: "small", messages, tools, temperature: 0, max_tokens: 1024 });
    await wrapFetch(coach)(`${learner.url}/chat/completions`, { method: "POST", body });
    await coach.close();

    expect(bodiesOf(learner).at(-1)).toEqual(measured);
    expect(hasExample(measured)).toBe(true);
    expect(measured.messages[0].content).toContain("Be exact.");
  });

  it("counts a call that the server could not parse as one that cannot run", async () => {
    const learn = (call, body) =>
      call.name === "place_order" && !hasExample(body) ? fails(500, "error parsing tool call: no brace") : says(call);
    const { examples, learner } = await setUp({ learn });
    expect(rowOf((await examples()).stderr, "place_order").slice(1, 3)).toEqual(["0% (0 to 16)", "100% (84 to 100)"]);
    expect(learner.requests).toHaveLength(88);
  });

  it("is shown in the way that the probe found, on a server that takes no tools", async () => {
    const learn = (call, body) =>
      body.tools ? fails(400, "This model does not support tools.") : inText(teachable(call, body));
    const { examples, folder, learner } = await setUp({ learn });
    expect(await examples()).toMatchObject({ code: 1, stderr: expect.stringContaining("Run toolcoach probe") });

    const coach = createCoach({ store: join(folder, "store") });
    await internalsOf(coach).setProbe(
      { model: "small", endpoint: learner.origin },
      { calls: "protocol", variant: "full" },
    );
    await coach.close();
    expect((await examples()).stderr).toContain("The examples helped");
  });

  it("leaves the store's counts alone", async () => {
    const { examples, toolcoach } = await setUp();
    await examples();
    expect(JSON.parse((await toolcoach(["health", "--json"])).stdout).models).toEqual([]);
  });
});

describe("no section is given", () => {
  it("when the model finds no tool hard, repairs included", async () => {
    const learn = ({ name, arguments: args }) =>
      says({ name, arguments: args.lines ? { lines: args.lines[0] } : args });
    const { examples, learner } = await setUp({ learn });
    expect(await examples()).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("no tool hard") });
    expect(learner.requests).toHaveLength(8);
  });

  it("when the examples change nothing", async () => {
    const { examples } = await setUp({ learn: (call) => teachable(call, { messages: [] }) });
    expect(await examples()).toMatchObject({ stdout: "", stderr: expect.stringContaining("no clear difference") });
  });

  it("when they draw the model away from another tool, whatever the gain", async () => {
    const learn = (call, body, serial) =>
      hasExample(body) && call.name === "find_customer" && serial % 3 === 0
        ? says({ name: "place_order", arguments: { lines: [{ product: call.arguments.fullName }] } })
        : teachable(call, body);
    const { stdout, stderr } = await (await setUp({ learn })).examples();
    expect(rowOf(stderr, "All")[3]).toMatch(/^\+\d+ \(\+/);
    expect(rowOf(stderr, "Tools with no new example")[4]).toBe("0 to 6");
    expect([stdout, stderr]).toEqual(["", expect.stringContaining("did harm")]);
  });

  it("when the model only copies the example", async () => {
    const learn = (call, body) =>
      hasExample(body) && call.name === "place_order" ? says(callFor('Get me "kettle 25".')) : teachable(call, body);
    const { stdout, stderr } = await (await setUp({ learn })).examples();
    expect(rowOf(stderr, "place_order").slice(2)).toEqual(["0% (0 to 16)", "0 (-9 to +9)", "0 to 0"]);
    expect(stdout).toBe("");
  });

  it.each([
    ["another value", () => says({ name: "place_order", arguments: { lines: [{ product: "teapot" }] } })],
    ["an option that nobody asked for", (call) => says({ ...call, arguments: { ...call.arguments, note: "rush" } })],
    ["a second call", (call) => says(call, { name: "find_customer", arguments: { fullName: "Ada" } })],
  ])("when the taught reply runs, but has %s", async (_, reply) => {
    const learn = (call, body) =>
      hasExample(body) && call.name === "place_order" ? reply(call) : teachable(call, body);
    const { stdout, stderr } = await (await setUp({ learn })).examples();
    expect([stdout, rowOf(stderr, "place_order")[4]]).toEqual(["", "0 to 20"]);
  });
});

describe("the user's own examples", () => {
  const configWith = (args) => ({ models: { "sm*": { examples: [{ ...ORDER, arguments: args }] } } });

  it("are not replaced", async () => {
    const { examples, learner, file } = await setUp();
    const { stdout } = await examples(["--config", file("c.json", configWith(callFor(ORDER.request).arguments))]);
    expect([stdout, bodiesOf(learner).map(hasExample)]).toEqual(["", [true, true, true, true]]);
  });

  it("are named once, and made up for, if their schema rejects them", async () => {
    const { examples, file } = await setUp();
    const { stdout, stderr } = await examples(["--config", file("c.json", configWith({ item: "plum vinegar" }))]);
    expect(stderr.match(/does not fit the tool's schema/g)).toHaveLength(1);
    expect(JSON.parse(stdout).models.small.examples).toHaveLength(1);
  });
});

describe("the writer", () => {
  const order = (request, product) => JSON.stringify({ request, arguments: { lines: [{ product }] } });

  it.each([
    ["Sure, here you go!", "is not the JSON", "JSON object alone"],
    [JSON.stringify({ request: "Get me tea.", arguments: { item: "tea" } }), "does not fit", "must fit the schema"],
    [order("Get me <product>.", "<product>"), "holds a placeholder", "no placeholders"],
    [order("Get me product_1.", "product_1"), "holds a placeholder", "no placeholders"],
    [order("Get me /path/to/tea.", "/path/to/tea"), "holds a placeholder", "no placeholders"],
    [order("Run place_order for tea.", "tea"), "names the tool", "never heard of the tool"],
    [order("Get me some teapots.", "tea"), "does not state a value", "must also stand in the request"],
    [order("I would like kettle 25.", "kettle 25"), "repeats an earlier one", "unlike the obvious"],
  ])("is refused %s, and told why", async (text, reason, advice) => {
    const write = (body, serial) => (serial === 26 ? { text } : goodWriter(body, serial));
    const { examples, writer } = await setUp({ write, learn: (call) => says(call) });
    const { stderr } = await examples();
    expect(stderr.match(/refused, since.*/g)).toEqual([expect.stringContaining(reason)]);
    expect(requestIn(bodiesOf(writer)[26])).toContain(advice);
    expect(writer.requests).toHaveLength(49);
  });

  it("may think, and fence its answer", async () => {
    const write = (...asked) => ({ text: `<think>{a}</think>\n\`\`\`json\n${goodWriter(...asked).text}\n\`\`\`` });
    expect((await (await setUp({ write })).examples()).stderr).toContain("The examples helped");
  });

  it("needs no server that enforces a schema", async () => {
    const write = (body, serial) =>
      body.response_format ? fails(400, "This response_format type is unavailable") : goodWriter(body, serial);
    expect((await (await setUp({ write })).examples()).stderr).toContain("The examples helped");
  });

  it("makes up for a tool that it fails on with the others, and that tool is named", async () => {
    const write = (body, serial) => (askedTool(body) === "find_customer" ? { text: "No." } : goodWriter(body, serial));
    const { stderr } = await (await setUp({ write })).examples();
    expect(rowOf(stderr, "All")[0]).toBe("40");
    expect(stderr).toContain("left untested: find_customer.");
  });

  it("ends the run if it makes too few requests", async () => {
    const { examples, learner } = await setUp({ write: () => ({ text: "No." }) });
    const { code, stderr } = await examples();
    expect(stderr).toMatch(/made 0 of the 40 .* 24 since it is not the JSON.*--writer-model/);
    expect([code, learner.requests.length]).toEqual([1, 0]);
  });

  it("is the learner unless another is named", async () => {
    const write = (body, serial) => (body.tools ? teachable(callFor(requestIn(body)), body) : goodWriter(body, serial));
    const { toolcoach, writer, file } = await setUp({ write });
    const flags = ["--upstream", writer.url, "--model", "small", "--tools", file("tools.json", TOOLS)];
    expect((await toolcoach(["examples", ...flags])).stderr).toContain("The examples helped");
    expect(new Set(bodiesOf(writer).map(({ model }) => model))).toEqual(new Set(["small"]));
  });
});

describe("keys", () => {
  const keysOf = (server) => [...new Set(server.requests.map(({ headers }) => headers.authorization))];

  it("go only to their own servers, and not into the journal", async () => {
    const { examples, writer, learner, folder } = await setUp();
    await examples([], { TOOLCOACH_API_KEY: "sk-learner", TOOLCOACH_WRITER_API_KEY: "sk-writer" });
    expect([keysOf(learner), keysOf(writer)]).toEqual([["Bearer sk-learner"], ["Bearer sk-writer"]]);
    expect(readFileSync(join(folder, "toolcoach-examples.jsonl"), "utf8")).not.toContain("sk-learner");
  });

  it("are asked for by the writer's own variable", async () => {
    const { examples, writer } = await setUp({ write: () => fails(401, "No key.") });
    const { stderr } = await examples([], { TOOLCOACH_API_KEY: "sk-learner" });
    expect([keysOf(writer), stderr]).toEqual([[undefined], expect.stringContaining("Set TOOLCOACH_WRITER_API_KEY")]);
  });
});

describe("a run that stopped", () => {
  it("resumes with no answer asked for twice, even after a line that was cut short", async () => {
    const learn = (call, body, serial) => (serial === 30 ? fails(503, "Busy.") : teachable(call, body));
    const { examples, writer, learner, folder } = await setUp({ learn });
    expect(await examples()).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining("status 503") });
    appendFileSync(join(folder, "toolcoach-examples.jsonl"), '\n["abc",[{"na');

    const resumed = await examples();
    expect([writer.requests.length, learner.requests.length]).toEqual([48, 89]);
    expect(resumed.stderr).toMatch(/^Resuming/);
    expect(resumed.stdout).toBe((await (await setUp()).examples()).stdout);
  });

  it("keeps the writer's answers for another learner, but not the first learner's", async () => {
    const { examples, writer, learner } = await setUp();
    await examples(["--writer-model", "large"]);
    await examples(["--writer-model", "large", "--model", "other"]);
    expect([writer.requests.length, learner.requests.length]).toEqual([48, 2 * 88]);
  });

  it("never writes to a file that is no journal", async () => {
    const { examples, file, folder } = await setUp();
    const { stderr } = await examples(["--journal", file("notes.txt", "Mine.")]);
    expect(stderr).toContain("notes.txt is not a journal");
    expect(readFileSync(join(folder, "notes.txt"), "utf8")).toBe("Mine.");
  });
});

describe("tools", () => {
  it("come from an MCP server's command, and none of them runs", async () => {
    const write = (body, serial) => {
      const answer = { request: `Forget "Ada ${serial}".`, arguments: { entityNames: [`Ada ${serial}`] } };
      return { text: askedTool(body) === "delete_entities" ? JSON.stringify(answer) : "No." };
    };
    const learn = (call) =>
      says({ name: "delete_entities", arguments: { entityNames: [call.arguments.lines[0].product] } });
    const { bare, learner, file, folder } = await setUp({ write, learn });
    const graph = Array.from({ length: 200 }, (_, serial) =>
      JSON.stringify({ type: "entity", name: `Ada ${serial}`, entityType: "person", observations: [] }),
    ).join("\n");
    const MEMORY_FILE_PATH = join(folder, file("graph.jsonl", graph));
    const server = resolve("node_modules/@modelcontextprotocol/server-memory/dist/index.js");

    const { code, stderr } = await bare(["--", process.execPath, server], { MEMORY_FILE_PATH });
    expect([code, stderr]).toEqual([0, expect.stringContaining("screen  4/4      delete_entities: right")]);
    expect(bodiesOf(learner)[0].tools).toHaveLength(9);
    expect(readFileSync(MEMORY_FILE_PATH, "utf8")).toBe(graph);
  });

  it("come from a file with a BOM and CRLF, in OpenAI's shape", async () => {
    const declared = TOOLS.map(({ inputSchema, ...tool }) => ({ function: { ...tool, parameters: inputSchema } }));
    const { examples } = await setUp({ tools: `\uFEFF${JSON.stringify(declared, null, 2).replaceAll("\n", "\r\n")}` });
    expect((await examples()).stderr).toContain("The examples helped");
  });

  it.each([
    [[], {}, "Give the tools in one way"],
    [["--tools", "tools.json", "--", "server"], {}, "Give the tools in one way"],
    [["--", "./no-such-server"], {}, "Cannot list the tools of ./no-such-server"],
    [["--tools", "twice.json"], {}, 'Two tools are called "find_customer"'],
    [["--tools", "tools.json", "--requests", "39"], {}, "40"],
    [["--tools", "tools.json", "--writer-upstream", "nowhere"], {}, "--writer-upstream must be"],
    [["--tools", "tools.json"], { TOOLCOACH_RULES: "off" }, "Lessons are turned off"],
  ])("are not sent after %j %j", async (flags, variables, message) => {
    const { bare, file, writer } = await setUp();
    file("tools.json", TOOLS);
    file("twice.json", [...TOOLS, ...TOOLS]);
    expect(await bare(flags, variables)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
    expect(writer.requests).toEqual([]);
  });
});
