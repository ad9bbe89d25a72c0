import type { Api, ShowProse, StreamReader } from "../../wire/api.js";
import { EventWriter } from "../../wire/events.js";
import type { Json } from "../../wire/json.js";

/** While calls are held back, a comment this often keeps the client from giving up. */
const KEEP_ALIVE_MS = 5000;

/** The one stream that the client gets, out of one or more from the server. */
export class ClientStream {
  readonly out: EventWriter;
  readonly body: ReadableStream<Uint8Array>;
  /** Begins to read one of the server's streams. */
  readonly readerFor: (show: ShowProse) => StreamReader;
  readonly #keepAlive: NodeJS.Timeout;
  #controller!: ReadableStreamDefaultController<Uint8Array>;
  #onPull = () => {};
  #open = true;

  constructor(
    private readonly api: Api,
    model: string,
    private readonly signal: AbortSignal,
    onCancel: () => void,
  ) {
    this.out = new EventWriter(api.framing);
    this.readerFor = api.stream(this.out, model);
    this.#keepAlive = setInterval(() => {
      this.out.comment("keep-alive");
      this.#write();
    }, KEEP_ALIVE_MS).unref();
    this.body = new ReadableStream({
      start: (controller) => {
        this.#controller = controller;
      },
      pull: () => this.#onPull(),
      cancel: () => {
        this.#stop();
        onCancel();
      },
    });
    if (signal.aborted) this.#abort();
    else signal.addEventListener("abort", this.#abort);
  }

  /** Sends the events so far. A slow client slows the reading down. */
  async flush(): Promise<void> {
    this.#write();
    if (this.#open && (this.#controller.desiredSize ?? 0) <= 0)
      await new Promise<void>((resolve) => (this.#onPull = resolve));
  }

  end(): void {
    this.#write();
    if (this.#open) this.#controller.close();
    this.#stop();
  }

  /** Ends the stream with the API's own error event. */
  fail(error: Json): void {
    const { name, data } = this.api.errorEvent(error);
    this.out.send(data, name);
    this.end();
  }

  /** Makes the client's own read fail, as `fetch` does when it is aborted. */
  readonly #abort = (): void => {
    if (this.#open) this.#controller.error(this.signal.reason);
    this.#stop();
  };

  #write(): void {
    const text = this.out.take();
    if (text === "" || !this.#open) return;
    this.#controller.enqueue(Buffer.from(text));
    this.#keepAlive.refresh();
  }

  #stop(): void {
    this.#open = false;
    clearInterval(this.#keepAlive);
    this.signal.removeEventListener("abort", this.#abort);
    this.#onPull();
  }
}
