import { readdirSync, readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, it, onTestFinished } from "vitest";
import { SHIPPED_EXAMPLES } from "../../prompts/examples/index.js";
import { expectExamplesFor } from "./expect-shipped.js";

// Those of pi and opencode meet their tools in test/agents.

const examplesIn = (file) => JSON.parse(readFileSync(`prompts/examples/${file}`, "utf8"));

it("ships the examples of every file", () => {
  const files = readdirSync("prompts/examples").filter((file) => file.endsWith(".json"));
  expect(new Set(SHIPPED_EXAMPLES)).toEqual(new Set(files.flatMap(examplesIn)));
});

it.each(["filesystem", "memory"])("has an example that fits each tool of the MCP %s server", async (server) => {
  const client = new Client({ name: "test-host", version: "1.0.0" });
  onTestFinished(() => client.close());
  const args = [`node_modules/@modelcontextprotocol/server-${server}/dist/index.js`, "prompts/examples"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, stderr: "ignore" }));
  expectExamplesFor((await client.listTools()).tools, examplesIn(`mcp-${server}.json`));
});
