import { type ChatRequest, type Complete, type Completion, type Message, messageOf } from "./chat.js";
import { numberFor } from "./digest.js";
import type { Conversation, Task } from "./tasks.js";
import { asRan, grade, type RanCall } from "./truth.js";
import { type Attempt, attemptIn, validatorError } from "./validator.js";

/** Replies that a task may take, in every arm: the first, and one more after a bounce or a validator error. */
export const MAX_TRIES = 2;

export interface Sampling {
  readonly model: string;
  readonly seed: number;
  readonly temperature: number;
  readonly maxTokens: number;
}

/** One request as the model received it, and its reply as it wrote it. */
export interface Exchange {
  readonly request: ChatRequest;
  readonly completion: Completion;
}

export interface PlayedTask {
  readonly task: Task;
  readonly exchanges: readonly Exchange[];
  readonly ran: readonly RanCall[];
}

/**
 * Acts as an ordinary agent: it validates each call, runs the valid ones, and sends back the validator's error for the
 * rest. `takeExchanges` gives what the model has seen since it was last asked.
 */
export async function play(
  { tasks, tools }: Conversation,
  complete: Complete,
  takeExchanges: () => Exchange[],
  { model, seed, temperature, maxTokens }: Sampling,
): Promise<PlayedTask[]> {
  const messages: Message[] = [];
  const played: PlayedTask[] = [];
  for (const task of tasks) {
    const settings = { model, seed: numberFor(`${seed} ${task.id}`), temperature, max_tokens: maxTokens };
    const exchanges: Exchange[] = [];
    const ran: RanCall[] = [];
    // A real agent's model would answer the results. Without that turn, they run into the next task and confuse it.
    if (messages.at(-1)?.role === "tool") messages.push({ role: "assistant", content: "That is done." });
    messages.push({ role: "user", content: task.prompt });
    for (let refused = true; refused && exchanges.length < MAX_TRIES; ) {
      const { content, tool_calls: calls = [] } = messageOf(
        await complete({ ...settings, tools, messages: [...messages] }),
      );
      exchanges.push(...takeExchanges());
      messages.push({ role: "assistant", content, ...(calls.length > 0 && { tool_calls: calls }) });
      refused = false;
      for (const call of calls) {
        const error = validatorError(call, tools);
        if (error) refused = true;
        else ran.push(asRan(call));
        messages.push({ role: "tool", tool_call_id: call.id, content: error ?? "done" });
      }
    }
    played.push({ task, exchanges, ran });
  }
  return played;
}

export interface Score extends Attempt {
  readonly wanted: number;
  readonly right: number;
  readonly wrong: number;
  readonly solved: boolean;
  readonly requests: number;
  readonly tokens: number;
  /** Whether the model had a note in front of it when it first answered. */
  readonly sawNote: boolean;
}

export function score({ task, exchanges, ran }: PlayedTask, { tools }: Conversation, textIsProtocol: boolean): Score {
  const [first] = exchanges;
  if (!first) throw new Error(`Task ${task.id} never reached the model.`);
  const { right, wrong } = grade(ran, task.truth);
  return {
    ...attemptIn(messageOf(first.completion), tools, textIsProtocol),
    wanted: task.truth.length,
    right,
    wrong,
    solved: right === task.truth.length && wrong === 0,
    requests: exchanges.length,
    tokens: exchanges.reduce(
      (sum, { completion: { usage } }) => sum + usage.prompt_tokens + usage.completion_tokens,
      0,
    ),
    sawNote: first.request.messages.some(
      ({ role, content }) => role !== "system" && content?.includes("<repair_note>"),
    ),
  };
}
