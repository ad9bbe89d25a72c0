import type { CoachInternals } from "../../conversation/internals.js";
import { type Exchange, type ExchangeOptions, openExchange } from "../core/index.js";
import { Answer } from "./answer.js";
import { PromptFormat } from "./prompt.js";
import type { Model, Params, PromptMessage } from "./sdk-types.js";

export interface MiddlewareOptions extends ExchangeOptions {
  /** A label or a URL for the server, under which its models are counted and probed. Default: the provider's name. */
  readonly endpoint?: string | undefined;
}

/** One step of the SDK's loop, which may take more than one request to the model. */
export interface Step {
  readonly first: Params;
  /** What to send after an answer whose calls all bounced. */
  further(): Params;
  answer(): Answer;
}

function outgoing(params: Params, exchange: Exchange<PromptMessage>, prompt: readonly PromptMessage[]): Params {
  const { names, withholdsTools } = exchange;
  const { tools, toolChoice } = params;
  if (withholdsTools) return { ...params, prompt, tools: undefined, toolChoice: undefined };
  if (!names.mapped) return { ...params, prompt };
  return {
    ...params,
    prompt,
    tools: tools?.map((tool) => ({ ...tool, name: names.declared(tool.name) })),
    toolChoice:
      toolChoice?.type === "tool" ? { ...toolChoice, toolName: names.declared(toolChoice.toolName) } : toolChoice,
  };
}

/** Undefined when the request and its answer pass through untouched. */
export async function openStep(
  internals: CoachInternals,
  { model, params, streaming }: { model: Model; params: Params; streaming: boolean },
  options: MiddlewareOptions,
): Promise<Step | undefined> {
  const { prompt, tools = [], toolChoice, providerOptions } = params;
  const format = new PromptFormat(prompt);
  const id = providerOptions?.toolcoach?.conversationId;
  const request = {
    model: model.modelId,
    endpoint: options.endpoint ?? model.provider,
    id: typeof id === "string" || typeof id === "number" ? String(id) : undefined,
    tools: tools.filter((tool) => tool.type === "function"),
    foreignTools: new Set(tools.flatMap((tool) => (tool.type === "function" ? [] : tool.name))),
    streaming,
    proseOnly: toolChoice?.type === "none",
    roundsNumbers: true,
  };
  const opened = await openExchange(internals, format, request, prompt, options);
  if (!opened) return undefined;
  const { exchange, messages } = opened;
  const first = outgoing(params, exchange, messages);
  return {
    first,
    further: () => ({ ...first, prompt: exchange.further(messages) }),
    answer: () => new Answer(exchange.reply(), format, streaming),
  };
}
