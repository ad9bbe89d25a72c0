import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { checkOptions, Exchange, type ExchangeOptions } from "../../exchange/index.js";
import { generate } from "./generate.js";
import { readParams } from "./params.js";
import type { Model, Params } from "./sdk-types.js";
import { stream } from "./stream.js";

export interface MiddlewareOptions extends ExchangeOptions {
  /** A label or a URL for the server, under which its models are counted and probed. Default: the provider's name. */
  readonly endpoint?: string | undefined;
}

/** Fits `LanguageModelMiddleware` in majors 6 and 7 of the AI SDK, and imports neither. */
export interface ToolcoachMiddleware {
  /** Major 6 asks for this version, and major 7 takes any. */
  readonly specificationVersion: "v3";
  wrapGenerate<Result>(call: { doGenerate(): PromiseLike<Result>; params: object; model: object }): Promise<Result>;
  wrapStream<Result>(call: { doStream(): PromiseLike<Result>; params: object; model: object }): Promise<Result>;
}

/**
 * Repairs a model's tool calls before the AI SDK validates, approves, runs or stores them.
 *
 * @example
 * const model = wrapLanguageModel({ model: provider("qwen3"), middleware: toolcoachMiddleware(createCoach()) });
 */
export function toolcoachMiddleware(coach: Coach, options: MiddlewareOptions = {}): ToolcoachMiddleware {
  const internals = internalsOf(coach);
  checkOptions(options);

  async function wrap<Result, Delivered>(
    call: object,
    run: (exchange: Exchange<Delivered>, model: Model, params: Params) => Promise<unknown>,
    untouched: () => PromiseLike<Result>,
  ): Promise<Result> {
    const { model, params } = call as { model: Model; params: Params };
    const request = readParams(params, model, options.endpoint ?? model.provider);
    const exchange = await Exchange.open<Delivered>(internals, request, options);
    return exchange ? ((await run(exchange, model, params)) as Result) : untouched();
  }

  return {
    specificationVersion: "v3",
    wrapGenerate: (call) => wrap(call, generate, call.doGenerate),
    wrapStream: (call) => wrap(call, stream, call.doStream),
  };
}
