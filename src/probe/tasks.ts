import { render } from "../../prompts/index.js";
import type { Tool } from "../repair/types.js";

/** A question that the model can answer only by choosing a tool, filling it in, and reading its result. */
export interface Task {
  readonly name: "file" | "order" | "stock";
  readonly tool: string;
  readonly arguments: Readonly<Record<string, string | number>>;
  /** Appears in the tool's result and nowhere else. */
  readonly fact: string;
}

export const TASKS: readonly Task[] = [
  { name: "file", tool: "read_file", arguments: { path: "notes/office.txt" }, fact: "739" },
  { name: "order", tool: "get_order", arguments: { order_id: 5814 }, fact: "ZX402" },
  { name: "stock", tool: "get_stock", arguments: { sku: "KB-220", warehouse: "north" }, fact: "863" },
];

function tool(name: "read_file" | "get_order" | "get_stock", properties: Record<string, object>): Tool {
  const inputSchema = { type: "object", properties, required: Object.keys(properties), additionalProperties: false };
  return { name, description: render(`probe.${name}`), inputSchema };
}

export const TOOLS: readonly Tool[] = [
  tool("read_file", { path: { type: "string" } }),
  tool("get_order", { order_id: { type: "integer" } }),
  tool("get_stock", { sku: { type: "string" }, warehouse: { type: "string", enum: ["north", "south"] } }),
];
