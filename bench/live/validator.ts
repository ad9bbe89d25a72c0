import { Ajv } from "ajv";
import type { Call, FunctionTool, Message } from "./chat.js";
import { parseTagged } from "./tags.js";

// Ajv is the judge in every arm, so that toolcoach never marks its own work.
const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });

/** What a host without toolcoach would tell the model, or undefined when the call may run. */
export function validatorError({ function: call }: Call, tools: readonly FunctionTool[]): string | undefined {
  const tool = tools.find(({ function: { name } }) => name === call.name);
  if (!tool) return `Error: unknown tool ${call.name}`;
  try {
    return ajv.validate(tool.function.parameters, JSON.parse(call.arguments))
      ? undefined
      : `Error: ${ajv.errorsText()}`;
  } catch (error) {
    if (error instanceof SyntaxError) return `Error: ${error.message}`;
    throw error;
  }
}

/** The calls that a server's own parser would find in a reply. */
export const callsIn = (reply: Message, textIsProtocol: boolean): readonly Call[] | undefined =>
  reply.tool_calls ?? (textIsProtocol ? parseTagged(reply.content ?? "") : undefined);

export interface Attempt {
  readonly calls: number;
  readonly valid: number;
}

/** Counts the calls in a reply as the model wrote it. Text that tries to be a call and does not parse is one bad call. */
export function attemptIn(reply: Message, tools: readonly FunctionTool[], textIsProtocol: boolean): Attempt {
  const text = reply.content ?? "";
  const calls = callsIn(reply, textIsProtocol);
  if (calls) return { calls: calls.length, valid: calls.filter((call) => !validatorError(call, tools)).length };
  const triesToCall =
    /<tool_call|"arguments"\s*:/.test(text) ||
    tools.some(({ function: { name } }) => text.includes(`${name}(`) || text.includes(`"${name}"`));
  return { calls: triesToCall ? 1 : 0, valid: 0 };
}
