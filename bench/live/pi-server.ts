/** Serves pi's file tools over MCP, for the folder given, with pi's own leniency and validation. Needs Node 22. */
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from "@modelcontextprotocol/sdk/types.js";

interface PiTool {
  readonly name: string;
  readonly description: string;
  readonly parameters: { type: "object" };
  prepareArguments?(input: unknown): unknown;
  execute(id: string, input: unknown): Promise<{ content: { type: "text"; text: string }[] }>;
}

const [packages, folder] = process.argv.slice(2);
const pi = await import(`${packages}/@earendil-works/pi-coding-agent/dist/core/tools/index.js`);
const { validateToolArguments } = await import(`${packages}/@earendil-works/pi-ai/dist/utils/validation.js`);
const tools: PiTool[] = [pi.createReadTool(folder), pi.createWriteTool(folder), pi.createEditTool(folder)];

function validated(tool: PiTool, input: unknown): unknown {
  try {
    return validateToolArguments(tool, { name: tool.name, arguments: tool.prepareArguments?.(input) ?? input });
  } catch (error) {
    throw new McpError(ErrorCode.InvalidParams, (error as Error).message);
  }
}

const server = new Server({ name: "pi", version: "1" }, { capabilities: { tools: {} } });
server.setRequestHandler(ListToolsRequestSchema, () => ({
  tools: tools.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters })),
}));
server.setRequestHandler(CallToolRequestSchema, async ({ params }) => {
  const tool = tools.find(({ name }) => name === params.name) as PiTool;
  try {
    return { content: (await tool.execute("call", validated(tool, params.arguments))).content };
  } catch (error) {
    return { content: [{ type: "text", text: (error as Error).message }], isError: true };
  }
});
await server.connect(new StdioServerTransport());
