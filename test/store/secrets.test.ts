import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { answered, opening, startGateway } from "./gateways.js";
import { coaching, filesIn, temporaryFolder } from "./helpers.js";
import { startCommand } from "./processes.js";

const SECRET = "hunter2xyzzy";
/** A made-up key or tool name is stored if it recurs and looks like an identifier, as this does not. */
const NAME = `${SECRET}-20261230`;
const DIGITS = "4929173650";

const schema = (properties, more = {}) => ({ type: "object", properties, required: ["to"], ...more });
const properties = {
  to: { type: "string" },
  pin: { type: "integer" },
  tags: { type: "array", items: { type: "string" } },
  level: { enum: ["low", "high"] },
  limits: { type: "object", additionalProperties: { type: "integer" } },
};
const tools = [
  { name: "send", inputSchema: schema(properties, { additionalProperties: false }) },
  { name: "loose", inputSchema: schema(properties) },
];

const call = (name, sent) => ({ name, arguments: typeof sent === "string" ? sent : JSON.stringify(sent) });
const to = SECRET;
const calls = [
  call("send", { to }),
  call("send", { to, pin: DIGITS, tags: SECRET }),
  call("send", { to, limits: { [SECRET]: "5", [DIGITS]: "6" } }),
  call("send", { to, limits: { [SECRET]: SECRET } }),
  call("send", { to, level: SECRET, pin: SECRET }),
  call("send", { to, [NAME]: { [SECRET]: 1 } }),
  call("send", { to, [NAME]: null }),
  call("send", { to, [`limits.${NAME}`]: 1 }),
  call("send", { [NAME]: { to } }),
  call("send", { arguments: { to, pin: DIGITS } }),
  call("send", `{'to': '${SECRET}', '${NAME}': True}`),
  call("send", `{"to":"a","${NAME}":1,"${NAME}":2,}`),
  call("send", `{"to":"${SECRET}`),
  call("send", `${SECRET} ${DIGITS}`),
  call("loose", { to, pin: DIGITS, [NAME]: SECRET }),
  call("loose", { to, pin: `${DIGITS}${DIGITS}${DIGITS}` }),
  call(NAME, { to }),
  call(`${NAME}.send`, { to }),
];

/** Every file in the store and every report on it. */
async function tracesOf(folder) {
  const reports = temporaryFolder();
  const log = join(folder, "events.jsonl");
  const commands = [
    ["health"],
    ["health", "--json"],
    ["health", "--html", join(reports, "page")],
    ["rules"],
    ["replay", log],
  ];
  const printed = await Promise.all(commands.map((command) => startCommand([...command, "--store", folder]).ended));
  expect(printed).toMatchObject(commands.map(() => ({ code: 0 })));
  expect(printed[0].stdout).toContain("small");
  const files = filesIn(folder);
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(["store.json", "events.jsonl", expect.stringMatching(/^memos/)]),
  );
  return { files, printed, reports: filesIn(reports) };
}

function expectNoSecretIn(traces) {
  const text = JSON.stringify(traces);
  // Encoded is not hidden.
  const decoded = (text.match(/[\w+/-]{16,}/g) ?? []).map((run) => Buffer.from(run, "base64").toString("latin1"));
  expect([text, ...decoded].join("\n").match(new RegExp(`.{0,60}(?:${SECRET}|${DIGITS}).{0,20}`, "gi"))).toBeNull();
}

describe("secrets reach no store, log, event or report", () => {
  it("from arguments, keys, tool names, results, conversation ids or endpoints in the library", async () => {
    const folder = temporaryFolder();
    const { coach, events, warnings } = await coaching({ store: folder, suspectNotes: true });
    const endpoints = [
      `https://${SECRET}:${SECRET}@models.example/${SECRET}/v1?key=${SECRET}#${SECRET}`,
      `user:${SECRET}@models.example:8080/${SECRET}`,
      `models.example?key=${SECRET}`,
    ];
    for (const endpoint of endpoints) {
      const chat = await coach.conversation({ model: "small", tools, endpoint, id: SECRET });
      chat.systemPrompt(SECRET);
      const execute = chat.wrap(() => Promise.reject(new Error(`ENOENT: no such file ${SECRET}`)));
      for (const { name, arguments: sent } of calls) await execute(name, sent, { id: SECRET }).catch(() => {});
    }
    const health = await coach.health();
    await coach.close();

    expect(events.filter(({ type }) => type === "repair").length).toBeGreaterThan(8);
    expect(events.filter(({ type }) => type === "bounce").length).toBeGreaterThan(20);
    expectNoSecretIn({ events, warnings, health, ...(await tracesOf(folder)) });
  });

  it.skipIf(process.platform === "win32")("from headers, queries, messages or calls at the gateway", async () => {
    const folder = temporaryFolder();
    const model = await scriptedServer(calls.map((each) => ({ text: SECRET, calls: [each] })));
    const gateway = await startGateway(`${model.origin}/${SECRET}/v1`, folder, tools, { TOOLCOACH_DEBUG: "1" });
    const headers = { authorization: `Bearer ${SECRET}`, cookie: SECRET, "x-toolcoach-conversation": SECRET };
    const messages = opening(SECRET);
    while (model.steps.length > 0) {
      const reply = await gateway.complete(messages, { headers, query: `?key=${SECRET}` });
      messages.push(...answered(reply, `Error: ${SECRET} not found`), { role: "user", content: SECRET });
    }
    const output = await gateway.stop();

    expect(model.requests[0].headers.authorization).toContain(SECRET);
    expect(output.stderr).toContain('"type":"bounce"');
    expectNoSecretIn({ output, ...(await tracesOf(folder)) });
  });
});
