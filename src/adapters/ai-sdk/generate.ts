import type { Answer, Exchange } from "../../exchange/index.js";
import { deliveredParts } from "../../wire/parts.js";
import { writeParams } from "./params.js";
import { BLANK_FINISH, isHostCall, readAnswer, readError, writeContent, writeFinish } from "./reply.js";
import type { Generated, Model, Params } from "./sdk-types.js";

function answerOf(result: Generated): Answer<Generated> {
  return {
    ...readAnswer(result.content, result),
    streamed: false,
    deliver([delivery] = [], others) {
      // After a failure no call runs, and the failure is the application's to handle.
      const content = delivery
        ? deliveredParts(delivery).flatMap(writeContent)
        : result.content.filter((part) => !isHostCall(part));
      return {
        ...result,
        ...writeFinish(result, delivery, others),
        content: delivery?.changed === false ? result.content : content,
      };
    },
  };
}

/** The answer that stands for an error which the provider threw. */
export function thrown<Result>(error: unknown, blank: Answer<Result>, relay: () => Result): Answer<Result> {
  return {
    ...blank,
    failure: readError(error),
    deliver: (deliveries, others) => (deliveries ? blank.deliver(deliveries, others) : relay()),
  };
}

export function generate(exchange: Exchange<Generated>, model: Model, params: Params): Promise<Generated> {
  return exchange.run(async (outgoing) => {
    try {
      return answerOf(await model.doGenerate(writeParams(params, outgoing)));
    } catch (error) {
      if (params.abortSignal?.aborted) throw error;
      return thrown(error, answerOf({ ...BLANK_FINISH, content: [], warnings: [] }), () => {
        throw error;
      });
    }
  });
}
