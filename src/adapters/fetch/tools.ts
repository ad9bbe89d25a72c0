import { isRecord } from "../../../registry/index.js";
import type { Exchange } from "../core/index.js";
import { type Json, without } from "./json.js";

/** A tool, a tool choice or a list of either, in any of the three APIs, under other names. */
function renamed(value: unknown, rename: (name: string) => string): unknown {
  if (Array.isArray(value)) return value.map((item) => renamed(item, rename));
  if (!isRecord(value)) return value;
  const copy = { ...value };
  if (typeof value.name === "string") copy.name = rename(value.name);
  for (const key of ["function", "allowed_tools", "tools"]) if (key in value) copy[key] = renamed(value[key], rename);
  return copy;
}

/** The body with its tools as the server should see them. */
export function withWireTools(body: Json, { withholdsTools, names }: Exchange<Json>): Json {
  if (withholdsTools) return without(body, "tools", "tool_choice", "parallel_tool_calls");
  if (!names.mapped) return body;
  const rename = (name: string) => names.declared(name);
  return { ...body, tools: renamed(body.tools, rename), tool_choice: renamed(body.tool_choice, rename) };
}
