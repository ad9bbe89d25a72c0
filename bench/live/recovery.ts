import { writeResult } from "../../src/text/index.js";
import { type Complete, type Completion, type Message, messageOf } from "./chat.js";
import type { PlayedTask } from "./play.js";
import type { Conversation } from "./tasks.js";
import { asRan, grade } from "./truth.js";
import { callsIn, validatorError } from "./validator.js";

/** The next reply, as written. A model can make a call valid by copying an example, so `right` is judged too. */
export interface Outcome {
  readonly valid: boolean;
  readonly right: boolean;
}

export interface Recovery {
  readonly afterBounce: Outcome;
  readonly afterRawError: Outcome;
}

/** The same history with other results at its end. In the text protocol they are all one user message. */
function withResults(messages: readonly Message[], results: { name: string; text: string }[], textIsProtocol: boolean) {
  const contents = textIsProtocol ? [results.map(writeResult).join("\n")] : results.map(({ text }) => text);
  const answers = messages.slice(-contents.length).map((answer, index) => ({ ...answer, content: contents[index] }));
  return [...messages.slice(0, -contents.length), ...answers];
}

/**
 * Where the gateway bounced a reply and asked again, asks once more with the validator's errors in place of the
 * bounces. The two requests differ in nothing else. Comparing arms would be unfair: the bare one also gets easy faults.
 */
export async function compareRecovery(
  { task, exchanges: [first, retry] }: PlayedTask,
  { tools }: Conversation,
  model: Complete,
  textIsProtocol: boolean,
): Promise<Recovery | undefined> {
  const calls = first && callsIn(messageOf(first.completion), textIsProtocol);
  if (!calls?.length || !retry) return undefined;
  const errors = calls.map((call) => ({ name: call.function.name, text: validatorError(call, tools) ?? "" }));
  if (errors.some(({ text }) => text === "")) return undefined;

  function outcomeOf(completion: Completion): Outcome {
    const sent = callsIn(messageOf(completion), textIsProtocol) ?? [];
    if (sent.length === 0 || sent.some((call) => validatorError(call, tools))) return { valid: false, right: false };
    return { valid: true, right: grade(sent.map(asRan), task.truth).wrong === 0 };
  }
  const messages = withResults(retry.request.messages, errors, textIsProtocol);
  const control = await model({ ...retry.request, messages });
  return { afterBounce: outcomeOf(retry.completion), afterRawError: outcomeOf(control) };
}
