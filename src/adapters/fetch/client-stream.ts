import { finished, Readable } from "node:stream";
import type { Api, ShowProse, StreamReader } from "../../wire/api.js";
import { EventWriter } from "../../wire/events.js";
import type { Json } from "../../wire/json.js";

/** While calls are held back, a comment this often keeps the client from giving up. */
const KEEP_ALIVE_MS = 5000;

/** The one stream that the client gets, out of one or more from the server. */
export class ClientStream {
  readonly out: EventWriter;
  readonly body = new Readable({ read: () => this.#onRead() });
  /** Begins to read one of the server's streams. */
  readonly readerFor: (show: ShowProse) => StreamReader;
  readonly #keepAlive: NodeJS.Timeout;
  #onRead = () => {};
  #ended = false;

  constructor(
    private readonly api: Api,
    model: string,
    signal: AbortSignal,
    onCancel: () => void,
  ) {
    this.out = new EventWriter(api.framing);
    this.readerFor = api.stream(this.out, model);
    this.#keepAlive = setInterval(() => {
      this.out.comment("keep-alive");
      this.#write();
    }, KEEP_ALIVE_MS).unref();
    // The client's own read fails, as it does when `fetch` is aborted.
    const abort = () => this.body.destroy(signal.reason);
    if (signal.aborted) abort();
    signal.addEventListener("abort", abort);
    finished(this.body, (error) => {
      clearInterval(this.#keepAlive);
      signal.removeEventListener("abort", abort);
      if (error && !this.#ended) onCancel();
      this.#onRead();
    });
  }

  /** Sends the events so far. A slow client slows the reading down. */
  async flush(): Promise<void> {
    if (this.#write() === "full") await new Promise<void>((resolve) => (this.#onRead = resolve));
  }

  end(): void {
    this.#write();
    this.#ended = true;
    this.body.push(null);
    clearInterval(this.#keepAlive);
  }

  /** Ends the stream with the API's own error event. */
  fail(error: Json): void {
    const { name, data } = this.api.errorEvent(error);
    this.out.send(data, name);
    this.end();
  }

  #write(): "full" | undefined {
    const text = this.out.take();
    if (text === "" || this.#ended || this.body.destroyed) return undefined;
    this.#keepAlive.refresh();
    return this.body.push(text) ? undefined : "full";
  }
}
