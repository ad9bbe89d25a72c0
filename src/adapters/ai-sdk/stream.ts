import { randomUUID } from "node:crypto";
import type { Answer, Ask, Exchange } from "../../exchange/index.js";
import type { Delivery } from "../../wire/neutral.js";
import { isCall } from "../../wire/parts.js";
import { thrown } from "./generate.js";
import { writeParams } from "./params.js";
import { BLANK_FINISH, isHostCall, readAnswer, readError, writeCall, writeFinish } from "./reply.js";
import type { Model, Params, Streamed, StreamPart } from "./sdk-types.js";
import { StreamReader } from "./stream-reader.js";

/** Each call comes with its input parts, so that a tool's `onInputStart` and a chat UI see it arrive as usual. */
function* partsOf({ text, parts }: Delivery): Generator<StreamPart> {
  const id = randomUUID();
  if (text !== "")
    yield* [
      { type: "text-start", id },
      { type: "text-delta", id, delta: text },
      { type: "text-end", id },
    ] as const;
  for (const call of parts.filter(isCall).map(writeCall)) {
    const { toolCallId: id, input: delta, ...rest } = call;
    yield { ...rest, type: "tool-input-start", id };
    yield* [{ type: "tool-input-delta", id, delta }, { type: "tool-input-end", id }, call] as const;
  }
}

/** Delivering gives the parts that end the host's stream. */
function answerOf({ content, errors, finish }: StreamReader): Answer<StreamPart[]> {
  // A stream with no finish reason may have broken off, and the SDK runs none of its calls.
  const isUnstated = finish?.finishReason.unified === "other" && finish.finishReason.raw === undefined;
  const brokeOff = !finish || (isUnstated && (errors.length > 0 || content.some(isHostCall)));
  const answer = readAnswer(content, brokeOff ? BLANK_FINISH : finish);
  return {
    ...answer,
    failure: answer.failure && errors.length > 0 ? readError(errors[0]) : answer.failure,
    streamed: true,
    deliver([delivery] = [], others) {
      const ending = finish ?? (delivery && BLANK_FINISH);
      return [
        ...(delivery && answer.failure ? [] : errors).map((error) => ({ type: "error", error }) as const),
        ...(delivery ? partsOf(delivery) : []),
        ...(ending ? [{ ...writeFinish(ending, delivery, others), type: "finish" } as const] : []),
      ];
    },
  };
}

/** The answers of one step as one stream: one start, the prose of each, the calls of one, and one finish. */
export function stream(exchange: Exchange<StreamPart[]>, model: Model, params: Params): Promise<Streamed> {
  const { readable, writable } = new TransformStream<StreamPart, StreamPart>();
  let started = false;

  return new Promise((resolve, reject) => {
    const ask: Ask<StreamPart[]> = async (outgoing, show) => {
      const reader = new StreamReader(show);
      let result: Streamed;
      try {
        result = await model.doStream(writeParams(params, outgoing));
      } catch (error) {
        if (params.abortSignal?.aborted) throw error;
        return thrown(error, answerOf(reader), () => {
          // Until the stream begins, the SDK's own retries can still see the error.
          if (!started) throw error;
          return [
            { type: "error", error },
            { ...BLANK_FINISH, type: "finish" },
          ];
        });
      }
      const isFirst = !started;
      started = true;
      resolve({ ...result, stream: readable });
      const transform = (part: StreamPart, to: TransformStreamDefaultController<StreamPart>) => {
        const passed = isFirst || part.type !== "stream-start" ? reader.pass(part) : undefined;
        if (passed) to.enqueue(passed);
      };
      try {
        // If the host cancels, the pipe cancels the model's stream and rejects.
        const passed = result.stream.pipeThrough(new TransformStream({ transform }));
        await passed.pipeTo(writable, { preventClose: true, preventAbort: true });
        return answerOf(reader);
      } catch (error) {
        if (params.abortSignal?.aborted) throw error;
        return thrown(error, answerOf(reader), () => {
          throw error;
        });
      }
    };

    exchange
      .run(ask)
      .then(async (ending) => {
        resolve({ stream: readable });
        const host = writable.getWriter();
        for (const part of ending) await host.write(part);
        await host.close();
      })
      .catch((error) => {
        reject(error);
        return writable.abort(error);
      })
      .catch(() => {});
  });
}
