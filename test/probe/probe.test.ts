import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCoach } from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, it, onTestFinished } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";

const KEY = "sk-planted-secret";
const fails = (status, message) => (response) => response.writeHead(status).end(JSON.stringify({ error: { message } }));

/** Works the call out from the question, as a model would. */
function callFor(question) {
  const [path, order, stock] = [/file (\S+)\./, /order (\d+)/, /product (\S+) .* (\w+) warehouse/].map((words) =>
    words.exec(question),
  );
  if (path) return { name: "read_file", arguments: { path: path[1] } };
  if (order) return { name: "get_order", arguments: { order_id: order[1] } };
  return { name: "get_stock", arguments: { sku: stock[1], warehouse: stock[2] } };
}

const natively = ({ name, arguments: args }) => ({ calls: [{ name, arguments: JSON.stringify(args) }] });
const asText = (call) => ({ text: `<tool_call>\n${JSON.stringify(call)}\n</tool_call>` });
const shrug = { text: "I cannot look that up." };

/** A model that says `ask(call, body)` to a question, and reads any result back. */
const modelThat =
  (ask) =>
  (response, { body }) => {
    const reply =
      body.messages.length > 2 ? { text: body.messages.at(-1).content } : ask(callFor(body.messages[1].content), body);
    return typeof reply === "function" ? reply(response) : reply;
  };

async function setUp(step) {
  const server = await scriptedServer(Array(40).fill(step));
  const store = mkdtempSync(join(tmpdir(), "toolcoach-probe-"));
  onTestFinished(() => rmSync(store, { recursive: true }));

  function probe(...flags) {
    const args = ["dist/cli.js", "probe", "--upstream", server.url, "--model", "small", "--store", store, ...flags];
    const env = { ...process.env, TOOLCOACH_API_KEY: KEY };
    return new Promise((resolve) =>
      execFile(process.execPath, args, { env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }
  async function withCoach(use) {
    const coach = createCoach({ store });
    return use(coach).finally(() => coach.close());
  }
  const stored = () => withCoach(async (coach) => (await coach.health()).models[0]?.probe ?? null);

  /** One turn through the fetch wrapper in a new process's coach, in which the model says `reply`. */
  const turn = (reply) =>
    withCoach(async (coach) => {
      server.steps.splice(0, Number.POSITIVE_INFINITY, reply);
      const tools = [{ type: "function", function: { name: "ping", parameters: { type: "object" } } }];
      const body = JSON.stringify({ model: "small", messages: [{ role: "user", content: "Ping." }], tools });
      const response = await wrapFetch(coach, { retries: 0 })(`${server.url}/chat/completions`, {
        method: "POST",
        body,
      });
      return { sent: server.requests.at(-1).body, message: (await response.json()).choices[0].message };
    });
  return { server, store, probe, stored, turn };
}

const withoutTools = modelThat((call, { tools }) =>
  tools ? fails(400, "small does not support tools") : asText(call),
);
const primed = (pattern) =>
  modelThat((call, { messages }) => (pattern.test(messages[0].content) ? asText(call) : shrug));

describe("the verdict", () => {
  it.each([
    ["calls natively, with a quoted number", modelThat(natively), { calls: "native" }],
    ["writes its native calls as text", modelThat(asText), { calls: "extract" }],
    ["is on a server that refuses tools", withoutTools, { calls: "protocol", variant: "full" }],
    ["follows only the fenced primer", primed(/```/), { calls: "protocol", variant: "fenced" }],
    ["follows only the single-call primer", primed(/one call, then/), { calls: "protocol", variant: "single" }],
    ["never calls", modelThat(() => shrug), { calls: "none" }],
    ["always makes the same call", modelThat(() => natively(callFor("order 1"))), { calls: "none" }],
    ["ignores results", (_, { body }) => natively(callFor(body.messages[1].content)), { calls: "none" }],
    [
      "takes no temperature",
      modelThat((call, body) => ("temperature" in body ? fails(400, "Unsupported: temperature") : natively(call))),
      { calls: "native" },
    ],
  ])("for a model that %s is stored", async (_, model, verdict) => {
    const { probe, stored, server } = await setUp(model);
    const { code, stdout } = await probe("--json");
    expect(code).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ model: "small", endpoint: server.origin, verdict });
    expect(await stored()).toMatchObject({ ...verdict, stale: false });
  });

  it("switches the fetch wrapper's text setting, until it is reset", async () => {
    const { probe, turn, server, stored } = await setUp(withoutTools);
    const ping = asText({ name: "ping", arguments: {} });
    expect((await probe()).stdout).toContain("only through the full primer");
    const during = await turn(ping);
    expect(during.sent.tools).toBeUndefined();
    expect(during.message.tool_calls).toMatchObject([{ function: { name: "ping" } }]);

    const requests = server.requests.length;
    expect((await probe("--reset")).stdout).toContain("no stored verdict");
    expect([server.requests.length, await stored()]).toEqual([requests, null]);
    const after = await turn(ping);
    expect(after.sent.tools).toHaveLength(1);
    expect(after.message).toMatchObject({ content: ping.text });
  });

  it("goes stale after three parse failures in a row, until the next probe", async () => {
    const { probe, turn, stored, server } = await setUp(withoutTools);
    const broken = { text: '<tool_call>\n{"name": "ping", "arguments": {"a": [}\n</tool_call>' };
    await probe();
    for (const reply of [broken, broken, asText({ name: "ping", arguments: {} }), broken, broken]) await turn(reply);
    expect((await stored()).stale).toBe(false);
    await turn(broken);
    expect((await stored()).stale).toBe(true);

    server.steps.push(...Array(10).fill(withoutTools));
    await probe();
    expect((await stored()).stale).toBe(false);
  });
});

describe("a failure of the server", () => {
  it.each([
    ["a refused key", fails(401, `Wrong key ${KEY} for tools`), /status 401.*TOOLCOACH_API_KEY/],
    ["a rate limit", fails(429, "Slow down"), /status 429.*Slow down/],
    ["an unknown model", fails(404, "No such model"), /Check --model/],
    ["a redirect", (response) => response.writeHead(307, { location: "/elsewhere" }).end(), /not followed/],
    ["a web page", (response) => response.end("<html>\u001b[2J"), /not answer with a chat completion: ‹html› \[2J/],
    ["a dropped connection", (response) => response.destroy(), /Cannot reach/],
    ["silence", () => {}, /did not answer in 2 s/],
  ])("is an error and no verdict: %s", async (_, step, message) => {
    const { probe, stored } = await setUp(step);
    const { code, stdout, stderr } = await probe("--timeout", step.length === 0 ? "2" : "30");
    expect([code, stdout, await stored()]).toEqual([1, "", null]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toContain(KEY);
  });
});

it("sends the API key and keeps it out of the store", async () => {
  const { probe, server, store } = await setUp(modelThat(natively));
  await probe();
  expect(server.requests[0]).toMatchObject({
    path: "/v1/chat/completions",
    headers: { authorization: `Bearer ${KEY}` },
  });
  const files = readdirSync(store, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const kept = files.map((file) => readFileSync(join(file.parentPath, file.name), "utf8")).join("");
  expect(kept).toContain("native");
  expect(kept).not.toContain(KEY);
});
