import { type Complete, type Completion, messageOf } from "./chat.js";
import type { PlayedTask } from "./play.js";
import { attemptIn, validatorError } from "./validator.js";

/** Whether the next reply held only valid calls, as written. */
export interface Recovery {
  readonly afterBounce: boolean;
  readonly afterRawError: boolean;
}

/**
 * Where the gateway bounced a reply and asked again, asks once more with the validator's errors in place of the
 * bounces. The two requests differ in nothing else. Comparing arms would be unfair: the bare one also gets easy faults.
 */
export async function compareRecovery({ exchanges }: PlayedTask, model: Complete): Promise<Recovery | undefined> {
  const [first, retry] = exchanges;
  const calls = first && messageOf(first.completion).tool_calls;
  if (!calls?.length || !retry) return undefined;
  const { messages, tools = [] } = retry.request;
  const errors = calls.map((call) => validatorError(call, tools));
  if (errors.includes(undefined)) return undefined;

  const answers = messages.slice(-calls.length).map((answer, index) => ({ ...answer, content: errors[index] }));
  const control = await model({ ...retry.request, messages: [...messages.slice(0, -calls.length), ...answers] });
  const recovered = (completion: Completion) => {
    const attempt = attemptIn(messageOf(completion), tools, false);
    return attempt.calls > 0 && attempt.valid === attempt.calls;
  };
  return { afterBounce: recovered(retry.completion), afterRawError: recovered(control) };
}
