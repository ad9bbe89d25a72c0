import { randomUUID } from "node:crypto";
import { sumUsage } from "../core/index.js";
import { type Answer, isHostCall } from "./answer.js";
import type { CallContent, Metadata, Model, Streamed, StreamPart } from "./sdk-types.js";
import type { Step } from "./step.js";

type Reader = ReadableStreamDefaultReader<StreamPart>;

/** Follows the parts of one answer, and holds back what may be a call for the application. */
class PartFilter {
  readonly #answer: Answer;
  /** Open blocks of text and reasoning. As in the SDK, the latest metadata of a block wins. */
  readonly #blocks = new Map<string, { text: string; providerMetadata: Metadata | undefined }>();
  /** Input that streams through, because the provider runs that call itself. */
  readonly #providerInputs = new Set<string>();

  constructor(answer: Answer) {
    this.#answer = answer;
  }

  /** Returns what the host gets of the part now. */
  pass(part: StreamPart): StreamPart | undefined {
    switch (part.type) {
      case "text-delta": {
        this.#block("text", part);
        const delta = this.#answer.text(part.delta);
        return delta === "" && !part.providerMetadata ? undefined : { ...part, delta };
      }
      case "reasoning-delta":
        this.#block("reasoning", part).text += part.delta;
        return part;
      case "text-start":
      case "reasoning-start":
        this.#blocks.delete(part.type.replace("-start", "") + part.id);
        this.#block(part.type === "text-start" ? "text" : "reasoning", part);
        return part;
      case "text-end":
        this.#answer.endText(this.#block("text", part).providerMetadata);
        return part;
      case "reasoning-end":
        this.#answer.add({ type: "reasoning", ...this.#block("reasoning", part) });
        return part;
      case "tool-input-start":
        if (part.providerExecuted) this.#providerInputs.add(part.id);
        return part.providerExecuted ? part : undefined;
      case "tool-input-delta":
      case "tool-input-end":
        return this.#providerInputs.has(part.id) ? part : undefined;
      case "tool-call":
      case "tool-result":
      case "custom":
        this.#answer.add(part);
        return isHostCall(part) ? undefined : part;
      default:
        return part;
    }
  }

  #block(kind: "text" | "reasoning", part: { id: string; providerMetadata?: Metadata | undefined }) {
    const block = this.#blocks.get(kind + part.id) ?? { text: "", providerMetadata: undefined };
    block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
    this.#blocks.set(kind + part.id, block);
    return block;
  }
}

function* textParts(delta: string): Generator<StreamPart> {
  if (delta === "") return;
  const id = randomUUID();
  yield* [
    { type: "text-start", id },
    { type: "text-delta", id, delta },
    { type: "text-end", id },
  ] as const;
}

/** The input parts too, so that a tool's `onInputStart` and a chat UI see the call arrive as usual. */
function* callParts(call: CallContent): Generator<StreamPart> {
  const { toolCallId: id, input: delta, ...rest } = call;
  yield { ...rest, type: "tool-input-start", id };
  yield* [{ type: "tool-input-delta", id, delta }, { type: "tool-input-end", id }, call] as const;
}

/** The answers of one step as one stream: one start, the prose of each, the calls of the last, and one finish. */
async function* parts(step: Step, first: Reader, askAgain: () => Promise<Reader>): AsyncGenerator<StreamPart> {
  let usage: object | undefined;
  for (let reader = first; ; ) {
    const answer = step.answer();
    const filter = new PartFilter(answer);
    let finish: Extract<StreamPart, { type: "finish" }> | undefined;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (next.value.type === "finish") finish = next.value;
      else if (next.value.type !== "stream-start" || reader === first) {
        const passed = filter.pass(next.value);
        if (passed) yield passed;
      }
    }
    if (!finish) return;

    usage = sumUsage(usage, finish.usage);
    const { retry, text, calls, finishReason } = await answer.end(finish.finishReason);
    yield* textParts(text);
    for (const call of calls) yield* callParts(call);
    if (!retry) return yield { ...finish, finishReason, usage };
    try {
      reader = await askAgain();
    } catch (error) {
      if (step.first.abortSignal?.aborted) throw error;
      yield { type: "error", error };
      return yield { ...finish, finishReason: { unified: "error", raw: undefined }, usage };
    }
  }
}

export async function stream(model: Model, step: Step): Promise<Streamed> {
  const result = await model.doStream(step.first);
  let reader = result.stream.getReader();
  let cancelled = false;
  const source = parts(step, reader, async () => {
    reader = (await model.doStream(step.further())).stream.getReader();
    if (cancelled) await reader.cancel();
    return reader;
  });
  return {
    ...result,
    stream: new ReadableStream({
      async pull(controller) {
        const next = await source.next();
        if (cancelled) return;
        if (next.done) controller.close();
        else controller.enqueue(next.value);
      },
      cancel(reason) {
        cancelled = true;
        return reader.cancel(reason);
      },
    }),
  };
}
