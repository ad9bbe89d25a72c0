import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { retriesOf } from "../core/index.js";
import { generate } from "./generate.js";
import type { Model, Params } from "./sdk-types.js";
import { type MiddlewareOptions, openStep } from "./step.js";
import { stream } from "./stream.js";

export type { MiddlewareOptions };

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
  retriesOf(options);

  async function wrap<Result>(call: object, streaming: boolean, untouched: () => PromiseLike<Result>): Promise<Result> {
    const { model, params } = call as { model: Model; params: Params };
    const step = await openStep(internals, { model, params, streaming }, options);
    return step ? ((await (streaming ? stream : generate)(model, step)) as Result) : untouched();
  }

  return {
    specificationVersion: "v3",
    wrapGenerate: (call) => wrap(call, false, call.doGenerate),
    wrapStream: (call) => wrap(call, true, call.doStream),
  };
}
