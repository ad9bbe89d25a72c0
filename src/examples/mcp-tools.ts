import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import manifest from "../../package.json" with { type: "json" };
import { neutralise } from "../../prompts/neutralise.js";
import type { Tool } from "../repair/types.js";
import { messageOf } from "../runtime.js";

/** Starts a stdio MCP server, lists its tools and stops it. */
export async function listMcpTools([command = "", ...args]: readonly string[]): Promise<Tool[]> {
  const client = new Client(
    { name: manifest.name, version: manifest.version },
    { versionNegotiation: { mode: "auto" } },
  );
  // A server may need its own variables, as it does behind `toolcoach mcp`, but not the models' keys.
  const { TOOLCOACH_API_KEY, TOOLCOACH_WRITER_API_KEY, ...env } = process.env as Record<string, string>;
  try {
    await client.connect(new StdioClientTransport({ command, args, env }));
    const { tools } = await client.listTools();
    if (tools.length === 0) throw new Error("it has none.");
    return tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  } catch (error) {
    throw new Error(`Cannot list the tools of ${command}: ${neutralise(messageOf(error), 300)}`);
  } finally {
    await client.close();
  }
}
