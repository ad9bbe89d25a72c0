import { neutralise } from "../../prompts/neutralise.js";
import { isRecord } from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import type { Tool } from "../repair/types.js";
import { linesOf, TOO_LONG } from "./input-file.js";

/** The tools of `--tools`. */
export interface ToolFile {
  /** By id, and by name where no id says otherwise. */
  readonly byReference: ReadonlyMap<string, Tool>;
  readonly all: readonly Tool[];
}

/** Reads our shape, which is also MCP's, and those of OpenAI Chat, OpenAI Responses and Anthropic. */
export function toTool(declared: unknown): Tool | undefined {
  const tool = isRecord(declared) && isRecord(declared.function) ? declared.function : declared;
  if (!isRecord(tool) || typeof tool.name !== "string") return undefined;
  const inputSchema = tool.inputSchema ?? tool.input_schema ?? tool.parameters ?? { type: "object" };
  if (!isRecord(inputSchema)) return undefined;
  return {
    name: tool.name,
    description: typeof tool.description === "string" ? tool.description : undefined,
    inputSchema,
  };
}

/** A list, or the `tools` of a request body or of an MCP `tools/list` response. */
function listed(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  const holder = isRecord(value) && isRecord(value.result) ? value.result : value;
  return isRecord(holder) && Array.isArray(holder.tools) ? holder.tools : [value];
}

function parsed(text: string, where: string): unknown[] {
  try {
    return listed(JSON.parse(text));
  } catch (error) {
    const cause = text.includes("}\r{") ? "its lines end in CR alone. Save it with LF or CRLF" : String(error);
    throw new Error(`${where} is not JSON: ${neutralise(cause, 200)}`);
  }
}

async function declarationsIn(file: string): Promise<unknown[]> {
  const lines: { number: number; text: string }[] = [];
  let length = 0;
  for await (const line of linesOf(file)) {
    if (line.text === undefined) throw new Error(`Line ${line.number} of ${file} is ${line.problem}.`);
    length += line.text.length;
    if (length > LIMITS.bodyBytes) throw new Error(`${file} is ${TOO_LONG}.`);
    lines.push(line);
  }
  const isJsonLines = lines.length === 0 || /^\{.*\}$/s.test(lines[0]?.text ?? "");
  if (isJsonLines) return lines.flatMap(({ number, text }) => parsed(text, `Line ${number} of ${file}`));
  return parsed(lines.map(({ text }) => text).join("\n"), file);
}

export async function readToolFile(file: string): Promise<ToolFile> {
  const byName = new Map<string, Tool>();
  const byId = new Map<string, Tool>();
  const all = (await declarationsIn(file)).map((declared, index) => {
    const tool = toTool(declared);
    if (!tool) throw new Error(`Tool ${index + 1} of ${file} needs a "name" and, as its schema, an object.`);
    if (isRecord(declared) && declared.id !== undefined) byId.set(String(declared.id), tool);
    byName.set(tool.name, tool);
    return tool;
  });
  if (all.length === 0) throw new Error(`${file} holds no tools.`);
  return { byReference: new Map([...byName, ...byId]), all };
}

/** The tools that a record lists, by value or by id. A record that lists none gets all those of the file. */
export function toolsOf(declared: unknown, file: ToolFile | undefined): readonly Tool[] {
  if (declared === undefined || declared === null) {
    if (!file) throw new Error('it has no "tools". Add them, or pass --tools FILE');
    return file.all;
  }
  if (!Array.isArray(declared)) throw new Error('"tools" must be a list');
  return declared.flatMap((entry: unknown, index) => {
    if (typeof entry === "string" || typeof entry === "number") {
      const tool = file?.byReference.get(String(entry));
      if (!tool) throw new Error(`tool "${entry}" is ${file ? "not in the --tools file" : "an id. Pass --tools FILE"}`);
      return [tool];
    }
    const tool = toTool(entry);
    // A provider's own tools, such as web search, have a type but no name.
    const isHosted = isRecord(entry) && typeof entry.type === "string" && entry.type !== "function";
    if (!tool && !isHosted) throw new Error(`tool ${index + 1} needs a "name" and, as its schema, an object`);
    return tool ? [tool] : [];
  });
}
