import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import OpenAI from "openai";
import { describe, expect, it, onTestFinished } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";

const readme = readFileSync("README.md", "utf8").replaceAll("\r\n", "\n");
const blocks = [...readme.matchAll(/^```\w+\n(.*?)\n```$/gms)].map(([, code]) => code);
const snippet = (mark) => blocks.find((code) => code.includes(mark));

const UPSTREAM = "http://127.0.0.1:8080/v1";
const parameters = { type: "object", properties: { lines: { type: "integer" } } };
const request = {
  model: "qwen3",
  messages: [{ role: "user", content: "Go" }],
  tools: [{ type: "function", function: { name: "head", parameters } }],
};
const faultyModel = () => scriptedServer([{ calls: [{ name: "head", arguments: '{"lines":"20"}' }] }]);

/** An environment whose default store is in an empty folder. */
function sandbox() {
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-readme-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
  const PATH = `${resolve("node_modules/.bin")}:${process.env.PATH}`;
  return { folder, env: { PATH, HOME: folder, TOOLCOACH_STORE: join(folder, "store"), OPENAI_API_KEY: "unused" } };
}

const node = async (args, { env } = sandbox()) =>
  (await promisify(execFile)(process.execPath, args, { env })).stdout.trim();
const runModule = (code) => node(["--input-type=module", "--eval", code]);
const commandLine = (line) => ["dist/cli.js", ...line.split(" ").slice(1)];

describe("the README's snippet", () => {
  it("for the OpenAI client", async () => {
    const { url } = await faultyModel();
    const use = `const reply = await client.chat.completions.create(${JSON.stringify(request)});
      console.log(reply.choices[0].message.tool_calls[0].function.arguments);`;
    expect(await runModule(`${snippet("toolcoach/fetch").replace(UPSTREAM, url)}\n${use}`)).toBe('{"lines":20}');
  });

  it("for the AI SDK", async () => {
    const { url } = await faultyModel();
    const before = `import { createOpenAICompatible } from "@ai-sdk/openai-compatible";
      import { generateText, jsonSchema } from "ai";
      const provider = createOpenAICompatible({ name: "local", baseURL: "${url}" });`;
    const use = `const tools = { head: { inputSchema: jsonSchema(${JSON.stringify(parameters)}) } };
      console.log(JSON.stringify((await generateText({ model, tools, prompt: "Go" })).toolCalls[0].input));`;
    expect(await runModule([before, snippet("toolcoach/ai-sdk"), use].join("\n"))).toBe('{"lines":20}');
  });

  it("for the gateway", async () => {
    const { url } = await faultyModel();
    const line = snippet("toolcoach serve").replace(UPSTREAM, url).replace("8787", "0");
    const gateway = spawn(process.execPath, commandLine(line), { env: sandbox().env });
    try {
      const [baseURL] = /http\S+/.exec(String(await once(gateway.stdout, "data")));
      const reply = await new OpenAI({ baseURL, apiKey: "unused" }).chat.completions.create(request);
      expect(reply.choices[0].message.tool_calls[0].function.arguments).toBe('{"lines":20}');
    } finally {
      gateway.kill();
      await once(gateway, "exit");
    }
  });

  it("for MCP", async () => {
    const { folder, env } = sandbox();
    writeFileSync(join(folder, "a.md"), "one\ntwo\n");
    const args = commandLine(snippet("toolcoach mcp")).map((word) => (word === "./project" ? folder : word));
    const client = new Client({ name: "readme", version: "1" });
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: "ignore" }));
    const result = await client
      .callTool({ name: "read_text_file", arguments: { path: join(folder, "a.md"), head: "1" } })
      .finally(() => client.close());
    expect(result.content.map(({ text }) => text)).toEqual([expect.stringContaining("<repair_note>"), "one"]);
  });

  it("for a loop of one's own prints what is shown", async () => {
    expect(await runModule(snippet("chat.wrap"))).toBe(snippet("<repair_note>"));
  });

  it("`npm start` shows the whole loop, and leaves the user's store alone", async () => {
    const { folder, env } = sandbox();
    const output = await node(["--import", "tsx", "examples/demo.ts"], { env });
    expect(output).toMatch(
      /scripted model.*<repair_note>.*cut off.*Conversation 2.*Send numeric.*toolcoach health.*numberFromString/s,
    );
    expect(readdirSync(folder)).toEqual([]);
  });
});

it("has no broken link in the README or the docs", () => {
  const pages = ["README.md", ...readdirSync("docs").map((page) => join("docs", page))];
  const prose = (page) => readFileSync(page, "utf8").replace(/```.*?```|`[^`\n]*`/gs, "");
  const links = pages.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!http)([^)#]+)/g)].map(([, target]) => join(dirname(page), target)),
  );
  expect(links.filter((target) => !existsSync(target))).toEqual([]);
  expect(pages.slice(1).filter((page) => !links.includes(page))).toEqual([]);
});
