import { createCoach, memoryStore } from "toolcoach";
import { onTestFinished } from "vitest";

export const SYSTEM = "You manage files.";
export const PROMPT = "Tidy up the café folder.";

const schema = (properties, required) => ({ type: "object", properties, required, additionalProperties: false });

export const TOOLS = [
  {
    name: "read_files",
    description: "Reads files.",
    inputSchema: schema({ paths: { type: "array", items: { type: "string" } }, limit: { type: "integer" } }, ["paths"]),
  },
  { name: "remove", description: "Removes a file.", inputSchema: schema({ path: { type: "string" } }, ["path"]) },
];

export const CHAT_TOOLS = TOOLS.map(({ inputSchema, ...rest }) => ({
  type: "function",
  function: { ...rest, parameters: inputSchema },
}));

export const ANTHROPIC_TOOLS = TOOLS.map(({ name, inputSchema }) => ({ name, input_schema: inputSchema }));
export const RESPONSES_TOOLS = TOOLS.map(({ name, inputSchema }) => ({
  type: "function",
  name,
  parameters: inputSchema,
}));

export const GOOD = { name: "read_files", arguments: '{"paths":["é.md"]}' };
export const STRINGIFIED = { name: "read_files", arguments: '{"paths":"[\\"é.md\\"]"}' };
export const HOPELESS = { name: "remove", arguments: '{"victim":7}' };

export function testCoach(options = {}) {
  const coach = createCoach({ store: memoryStore(), host: "test", ...options });
  onTestFinished(() => coach.close());
  return coach;
}

/** The messages or items of a request to any API. */
export const historyOf = ({ body }) => body.messages ?? body.input;

const blocksOf = (request) =>
  historyOf(request).flatMap((item) => [
    item,
    ...(Array.isArray(item.content) ? item.content : []),
    ...(item.tool_calls ?? []),
  ]);

/** The calls in a request's history, with their arguments parsed. */
export function callsIn(request) {
  return blocksOf(request).flatMap((block) => {
    if (block.type === "tool_use") return { id: block.id, name: block.name, input: block.input };
    const call = block.type === "function_call" ? block : block.function;
    return call
      ? {
          id: block.call_id ?? block.id,
          name: call.name,
          input: typeof call.arguments === "string" ? JSON.parse(call.arguments) : call.arguments,
        }
      : [];
  });
}

export function resultsIn(request) {
  return blocksOf(request).flatMap((block) => {
    const id = block.tool_call_id ?? block.tool_use_id ?? (block.type === "function_call_output" && block.call_id);
    if (!id && block.role === "tool") return { id, text: block.content };
    const content = block.output ?? block.content;
    return id ? { id, text: typeof content === "string" ? content : content.map((part) => part.text).join("\n") } : [];
  });
}
