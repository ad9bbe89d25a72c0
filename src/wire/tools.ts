import { isRecord } from "../../registry/index.js";
import { mayLoseDigits, writeExact } from "../repair/syntax/exact-json.js";
import type { Tool } from "../repair/types.js";
import { type Json, record, records, string, without } from "./json.js";
import type { ToolChoice, ToolEdits } from "./neutral.js";

// The APIs declare tools, and choose among them, in nearly the same way.

/** Chat Completions keeps a tool's name one level down. */
const definitionOf = (tool: Json): Json => (isRecord(tool.function) ? tool.function : tool);
const nameOf = (tool: Json) => string(definitionOf(tool).name);

export function functionTool({ name, description }: Json, schema: unknown): Tool {
  // A validator needs a schema's bounds as doubles.
  const plain = mayLoseDigits(schema) ? JSON.parse(writeExact(schema)) : schema;
  return {
    name: string(name),
    description: string(description),
    inputSchema: isRecord(plain) ? plain : { type: "object" },
  };
}

/** The request's own tools, and those that joined later in its history. The latest definition of a name holds. */
export function withAdded(tools: Json[], added: readonly Json[]): Json[] {
  const latest = new Map(added.map((tool) => [tool.name, tool]));
  return [...tools.filter((tool) => !latest.has(tool.name)), ...latest.values()];
}

/** A call from code that the model wrote. Its result goes to that code, which can read neither a note nor a bounce. */
export function isProgrammatic({ caller }: Json): boolean {
  return isRecord(caller) && caller.type !== "direct";
}

export function toolChoiceOf({ tool_choice, parallel_tool_calls }: Json): ToolChoice {
  const choice = record(tool_choice);
  const single = parallel_tool_calls === false || choice.disable_parallel_tool_use === true;
  if (nameOf(choice) !== "") return { mode: "required", allowed: [nameOf(choice)], single };
  const subset = record(choice.allowed_tools ?? choice);
  const word = subset.mode ?? choice.type ?? tool_choice;
  const mode = word === "none" ? word : word === "required" || word === "any" ? "required" : "auto";
  return { mode, allowed: subset.tools ? records(subset.tools).map(nameOf) : undefined, single };
}

/** Whether a field that turns thinking on, in any of the forms that it takes, does so. */
export function turnsOn(field: unknown): boolean {
  const { type, effort = field, enabled } = record(field);
  return Boolean(field) && type !== "disabled" && effort !== "none" && enabled !== false;
}

export const describedWith = (description: unknown, added: string | undefined): unknown =>
  added === undefined ? description : `${string(description)} ${added}`.trimStart();

/** Edits each tool that a list of tools, or a tool choice, names. */
function edited(value: unknown, edit: (definition: Json) => Json): unknown {
  if (Array.isArray(value)) return value.map((item) => edited(item, edit));
  if (!isRecord(value)) return value;
  const copy = { ...(typeof value.name === "string" ? edit(value) : value) };
  for (const key of ["function", "allowed_tools", "tools"]) if (key in value) copy[key] = edited(value[key], edit);
  return copy;
}

/** The body with its tools as the server should see them. `required` is the API's tool choice that demands a call. */
export function withToolEdits(
  body: Json,
  { withheld, names, descriptions, forced }: ToolEdits,
  required: unknown,
): Json {
  if (withheld) return without(body, "tools", "tool_choice", "parallel_tool_calls");
  const alone = records(body.tools).filter((tool) => nameOf(tool) === forced);
  if (!names?.size && !descriptions?.size && alone.length === 0) return body;
  const renamed = (tool: Json) => ({ ...tool, name: names?.get(string(tool.name)) ?? tool.name });
  const taught = (tool: Json) => ({
    ...renamed(tool),
    description: describedWith(tool.description, descriptions?.get(string(tool.name))),
    ...(tool.name === forced && { strict: true }),
  });
  return alone.length > 0
    ? { ...body, tools: edited(alone, taught), tool_choice: required }
    : { ...body, tools: edited(body.tools, taught), tool_choice: edited(body.tool_choice, renamed) };
}
