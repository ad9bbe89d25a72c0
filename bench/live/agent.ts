import { z } from "zod";
import { type Call, type ChatRequest, type Complete, HttpError, type Message, messageOf } from "./chat.js";
import type { Job } from "./jobs/job.js";
import { differences, type State } from "./state.js";
import type { ToolResult, Workspace } from "./workspace.js";

export type Sampling = Pick<ChatRequest, "model" | "seed" | "temperature" | "max_tokens">;

export interface HandledCall {
  readonly status: ToolResult["status"];
  readonly changed: readonly string[];
  readonly after: State;
}

export interface Transcript {
  readonly messages: readonly Message[];
  readonly calls: readonly HandledCall[];
  readonly state: State;
  /** The status with which the server or proxy ended the job. */
  readonly httpError?: number;
}

const SYSTEM_PROMPT = "Answer a question of general knowledge yourself, in one short sentence, with no call.";

/** One request for each step, one for a second try, and one to say that the job is done. */
const requestLimit = (job: Job) => job.steps.length + 2;

async function handle({ function: call }: Call, workspace: Workspace): Promise<ToolResult> {
  let input: Record<string, unknown>;
  try {
    input = z.record(z.string(), z.unknown()).parse(JSON.parse(call.arguments));
  } catch {
    return { status: "rejected", text: "The arguments are not a JSON object" };
  }
  return workspace.call({ name: call.name, arguments: input });
}

/** A plain tool loop: it runs every call, returns every result or error, and stops at a reply with no call. */
export async function runAgent(job: Job, workspace: Workspace, complete: Complete, sampling: Sampling) {
  workspace.reset();
  const messages: Message[] = [
    { role: "system", content: SYSTEM_PROMPT },
    { role: "user", content: job.prompt },
  ];
  const calls: HandledCall[] = [];
  const transcript = (): Transcript => ({ messages, calls, state: workspace.state() });
  for (let request = 0; request < requestLimit(job); request++) {
    let reply: Message;
    try {
      reply = messageOf(await complete({ ...sampling, tools: workspace.tools, messages: [...messages] }));
    } catch (error) {
      if (error instanceof HttpError) return { ...transcript(), httpError: error.status };
      throw error;
    }
    messages.push(reply);
    if (!reply.tool_calls?.length) break;
    for (const call of reply.tool_calls) {
      const before = workspace.state();
      const { status, text } = await handle(call, workspace);
      const after = workspace.state();
      calls.push({ status, changed: differences(before, after), after });
      messages.push({ role: "tool", tool_call_id: call.id, content: text });
    }
  }
  return transcript();
}
