import { existsSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ErrorCode, type TextContent } from "@modelcontextprotocol/sdk/types.js";
import type { FunctionTool } from "./chat.js";
import type { ToolCall, Toolset } from "./jobs/job.js";
import { GRAPH_FILE } from "./jobs/memory.js";
import { type State, stateOf } from "./state.js";

export interface ToolResult {
  /** `rejected`: the call was invalid, and no tool ran. `failed`: the tool ran and reported an error. */
  readonly status: "ok" | "failed" | "rejected";
  readonly text: string;
}

/** A scratch folder with a real tool server in it, for one job at a time. */
export interface Workspace {
  readonly tools: readonly FunctionTool[];
  reset(): void;
  call(call: ToolCall): Promise<ToolResult>;
  state(): State;
  close(): Promise<void>;
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const AGENT_PACKAGES = join(ROOT, "test/agents/installed/node_modules");

function serverFor({ name }: Toolset, folder: string): StdioServerParameters {
  if (name !== "pi") {
    const script = join(ROOT, `node_modules/@modelcontextprotocol/server-${name}/dist/index.js`);
    return { command: process.execPath, args: [script, folder], env: { MEMORY_FILE_PATH: join(folder, GRAPH_FILE) } };
  }
  if (!existsSync(AGENT_PACKAGES)) throw new Error("pi is not installed. Run: npm ci --prefix test/agents/installed");
  if (Number.parseInt(process.versions.node, 10) < 22) throw new Error("pi's tools need Node 22 or later.");
  const packages = realpathSync(AGENT_PACKAGES);
  // pi's tools follow any path that a model names, so Node confines them.
  const readable = [ROOT, packages, folder].map((path) => `--allow-fs-read=${path}`);
  const confined = ["--permission", ...readable, `--allow-fs-write=${folder}`];
  const script = join(ROOT, "bench/live/pi-server.ts");
  return { command: process.execPath, args: [...confined, script, packages, folder] };
}

export async function openWorkspace(toolset: Toolset, scratch: string): Promise<Workspace> {
  const folder = realpathSync(mkdtempSync(join(scratch, "workspace-")));
  const client = new Client({ name: "live-evaluation", version: "1" });
  await client.connect(new StdioClientTransport({ ...serverFor(toolset, folder), cwd: folder, stderr: "ignore" }));
  const { tools } = await client.listTools();
  return {
    tools: tools
      .filter(({ name }) => toolset.offered.includes(name))
      .map(({ name, description = "", inputSchema }) => ({
        type: "function",
        function: { name, description, parameters: inputSchema },
      })),
    reset() {
      for (const name of readdirSync(folder)) rmSync(join(folder, name), { recursive: true });
      for (const [name, text] of Object.entries(toolset.files)) writeFileSync(join(folder, name), text);
    },
    async call(call) {
      if (!toolset.offered.includes(call.name)) return { status: "rejected", text: `Tool ${call.name} not found` };
      const { content, isError } = await client.callTool(call);
      const said = (content as TextContent[]).map(({ text }) => text).join("\n");
      // The names of the folder and of temporary files are random, and would make every request a new one.
      const text = said
        .replaceAll(`${folder}/`, "")
        .replaceAll(folder, ".")
        .replace(/\.[\da-f]{32}\.tmp/g, ".tmp");
      if (!isError) return { status: "ok", text };
      return { status: text.startsWith(`MCP error ${ErrorCode.InvalidParams}`) ? "rejected" : "failed", text };
    },
    state: () => stateOf(folder),
    close: () => client.close(),
  };
}
