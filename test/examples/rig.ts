import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { onTestFinished } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";

const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const text = { type: "string" };

export const TOOLS = [
  { name: "find_customer", description: "Looks a customer up.", inputSchema: object({ fullName: text }) },
  {
    name: "place_order",
    description: "Orders products.",
    inputSchema: object({ lines: { type: "array", items: object({ product: text }) }, note: text }, ["lines"]),
  },
];

/** The right call for each kind of request. */
export function callFor(request) {
  const value = /"(.*)"/.exec(request)[1];
  return request.startsWith("Who")
    ? { name: "find_customer", arguments: { fullName: value } }
    : { name: "place_order", arguments: { lines: [{ product: value }] } };
}

export const says = (...calls) => ({
  calls: calls.map((call) => ({ name: call.name, arguments: JSON.stringify(call.arguments) })),
});
export const fails = (status, message) => (response) =>
  response.writeHead(status).end(JSON.stringify({ error: { message } }));

export const askedTool = (body) => /^Tool: (\S+)/.exec(body.messages.at(-1).content)[1];
export const requestIn = (body) => body.messages.at(-1).content;
export const hasExample = (body) => body.messages.some(({ content }) => content?.includes?.("(Example)"));

export function goodWriter(body, serial) {
  const request = askedTool(body) === "find_customer" ? `Who is "Ada ${serial}"?` : `Get me "kettle ${serial}".`;
  return { text: JSON.stringify({ request, arguments: callFor(request).arguments }) };
}

/** It cannot place an order until it has seen an example. */
export function teachable(call, body) {
  return says(call.name === "place_order" && !hasExample(body) ? { ...call, arguments: {} } : call);
}

async function modelServer(answer) {
  let serial = 0;
  const step = (response, { body }) => {
    const reply = answer(body, ++serial);
    return typeof reply === "function" ? reply(response) : reply;
  };
  return scriptedServer(Array(1000).fill(step));
}

/** A writer and a learner, each on a server of its own, and the command in an empty folder. */
export async function setUp({ write = goodWriter, learn = teachable, tools = TOOLS } = {}) {
  const writer = await modelServer(write);
  const learner = await modelServer((body, serial) => learn(callFor(requestIn(body)), body, serial));
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-examples-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));

  function file(name, content) {
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
    return name;
  }
  function toolcoach(args, variables = {}) {
    const env = { ...process.env, TOOLCOACH_STORE: join(folder, "store"), ...variables };
    return new Promise((done) =>
      execFile(process.execPath, [resolve("dist/cli.js"), ...args], { env, cwd: folder }, (error, stdout, stderr) =>
        done({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  }
  const models = ["--upstream", learner.url, "--model", "small", "--writer-upstream", writer.url];
  const bare = (flags = [], variables = {}) => toolcoach(["examples", ...models, ...flags], variables);
  const examples = (flags = [], variables = {}) => bare(["--tools", file("tools.json", tools), ...flags], variables);
  return { writer, learner, folder, file, toolcoach, bare, examples };
}
