import { createParser } from "eventsource-parser";
import { LIMITS } from "../../limits.js";
import { type Answer, type ChunkReader, hasReply, readBody } from "./body.js";
import { errorIn, errorOf, UpstreamError } from "./errors.js";
import { EventWriter, type ServerEvent } from "./events.js";
import { type Json, parseRecord } from "./json.js";
import type { Protocol, ReplyContext, StreamTranslator } from "./protocol.js";

/** While a long call is held back, a comment this often keeps the client from giving up. */
const KEEP_ALIVE_MS = 5000;
/** How long a server may take to close a stream after its last event. Waiting lets the connection be used again. */
const LINGER_MS = 1000;

/** The events of one response. */
class EventReader {
  readonly #reader: ChunkReader;
  readonly #decoder = new TextDecoder();
  readonly #parser: ReturnType<typeof createParser>;
  #events: ServerEvent[] = [];
  done = false;

  constructor(answer: Answer, onComment: (text: string) => void) {
    this.#reader = answer.reader();
    this.#parser = createParser({
      maxBufferSize: LIMITS.bodyBytes,
      onComment,
      onEvent: (event) => {
        if (event.data !== "") this.#events.push(event);
      },
      onError: (error) => {
        if (error.type === "max-buffer-size-exceeded") throw UpstreamError.tooLarge();
      },
    });
  }

  async read(): Promise<ServerEvent[]> {
    const { done, value } = await this.#reader.read();
    this.done = done === true;
    this.#events = [];
    if (value) this.#parser.feed(this.#decoder.decode(value, { stream: true }));
    // Some servers leave out the blank line after their last event.
    if (done) this.#parser.feed("\n\n");
    return this.#events;
  }

  cancel(): void {
    this.#reader.cancel().catch(() => {});
  }

  release(): void {
    if (this.done) return;
    const timer = setTimeout(() => this.cancel(), LINGER_MS).unref();
    const stop = () => {
      clearTimeout(timer);
      this.cancel();
    };
    this.#reader.read().then(stop, stop);
  }
}

export interface StreamRelay {
  readonly protocol: Protocol;
  readonly context: ReplyContext;
  aborted(): boolean;
  /** Makes the request for the next attempt. */
  retry(): Promise<Answer>;
}

/** The text for the client. It is no web stream, because the gateway is faster without. */
export interface Relayed {
  /** Rejects only when the request was aborted. */
  next(): Promise<{ readonly text: string; readonly last: boolean }>;
  cancel(): void;
}

/** One stream for the client, out of one or more from the server. A failure ends it with an error event. */
export function relayStream(first: Answer, relay: StreamRelay): Relayed {
  const out = new EventWriter();
  const translator: StreamTranslator = relay.protocol.stream(out, relay.context);
  const open = (answer: Answer) => new EventReader(answer, (text) => out.comment(text));
  let reader = open(first);
  let ended = false;
  let cancelled = false;
  let retryDue = false;

  function fail(error: Json): void {
    const { name, data } = relay.protocol.errorEvent(error);
    out.send(data, name);
    reader.cancel();
    ended = true;
  }

  async function startRetry(): Promise<void> {
    retryDue = false;
    const answer = await relay.retry();
    if (hasReply(answer)) reader = open(answer);
    else fail(errorIn(parseRecord(String(await readBody(answer.body))), answer.status));
    if (cancelled) reader.cancel();
  }

  async function advance(): Promise<void> {
    let state: ReturnType<StreamTranslator["event"]>;
    for (const event of await reader.read()) state ??= translator.event(event);
    if (cancelled || (state === undefined && !reader.done)) return;
    if (state === undefined && !translator.finished) {
      throw new UpstreamError("The upstream server's stream ended before the reply was complete.");
    }
    reader.release();
    retryDue = state !== "failed" && (await translator.conclude());
    ended ||= !retryDue;
  }

  return {
    async next() {
      const started = performance.now();
      let text = "";
      while (text === "" && !ended) {
        try {
          await (retryDue ? startRetry() : advance());
        } catch (error) {
          if (relay.aborted()) throw error;
          fail(errorOf(UpstreamError.from(error).message, 502));
        }
        if (!ended && performance.now() - started > KEEP_ALIVE_MS) out.comment("keep-alive");
        text = out.take();
      }
      return { text, last: ended };
    },
    cancel() {
      cancelled = ended = true;
      reader.cancel();
    },
  };
}
