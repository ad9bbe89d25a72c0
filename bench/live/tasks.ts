import { readFileSync } from "node:fs";
import { z } from "zod";
import type { FunctionTool } from "./chat.js";
import { numberFor } from "./digest.js";

const toolShape = z.object({ name: z.string(), description: z.string().optional(), inputSchema: z.looseObject({}) });
const truthShape = z.object({
  name: z.string(),
  /** The acceptable values of each argument. */
  arguments: z.record(z.string(), z.array(z.unknown())),
  optional: z.array(z.string()).default([]),
});
const taskShape = z.object({
  id: z.string(),
  prompt: z.string(),
  tools: z.array(z.union([z.string(), toolShape])),
  truth: z.array(truthShape).min(1),
});

export type Truth = z.infer<typeof truthShape>;

export interface Task {
  readonly id: string;
  readonly prompt: string;
  readonly tools: readonly FunctionTool[];
  readonly truth: readonly Truth[];
}

export interface Conversation {
  readonly id: string;
  readonly tasks: readonly Task[];
  readonly tools: readonly FunctionTool[];
}

function readRecords<T>(file: string, shape: z.ZodType<T>): T[] {
  const lines = new TextDecoder().decode(readFileSync(file)).split("\n");
  return lines.flatMap((line, index) => {
    try {
      return line.trim() ? [shape.parse(JSON.parse(line))] : [];
    } catch (error) {
      const cause =
        error instanceof z.ZodError ? z.prettifyError(error) : "each line must be one JSON object, in UTF-8";
      throw new Error(`${file}, line ${index + 1}: ${cause}`);
    }
  });
}

export function readTasks(tasksFile: string, toolsFile: string | undefined): Task[] {
  const listed = toolsFile ? readRecords(toolsFile, toolShape.extend({ id: z.string() })) : [];
  const byId = new Map(listed.map((tool) => [tool.id, tool]));
  return readRecords(tasksFile, taskShape).map((task) => ({
    ...task,
    tools: task.tools.map((entry) => {
      const tool = typeof entry === "string" ? byId.get(entry) : entry;
      if (!tool) throw new Error(`Task ${task.id} names the tool ${entry}. Give a file that defines it with --tools.`);
      return {
        type: "function",
        function: { name: tool.name, description: tool.description, parameters: tool.inputSchema },
      };
    }),
  }));
}

export function withoutDistractors(task: Task): Task {
  return { ...task, tools: task.tools.filter((tool) => task.truth.some(({ name }) => name === tool.function.name)) };
}

/** A task's half depends only on its id, so no seed or filter can move it from tuning to the report. */
export const halfOf = (task: Task): "tune" | "report" => (numberFor(`half ${task.id}`) % 2 === 0 ? "tune" : "report");

/** Shuffles the tasks and deals them into conversations in which no two tasks share a tool name. */
export function deal(tasks: readonly Task[], length: number, seed: number): Conversation[] {
  const place = (task: Task) => numberFor(`order ${seed} ${task.id}`);
  const clash = (a: Task, b: Task) => a.tools.some((x) => b.tools.some((y) => x.function.name === y.function.name));
  const groups: Task[][] = [];
  for (const task of tasks.toSorted((a, b) => place(a) - place(b))) {
    const open = groups.find((group) => group.length < length && !group.some((other) => clash(task, other)));
    if (open) open.push(task);
    else groups.push([task]);
  }
  return groups
    .filter((group) => group.length === length)
    .map((group) => ({
      id: group.map(({ id }) => id).join("+"),
      tasks: group,
      tools: group.flatMap(({ tools }) => tools),
    }));
}
