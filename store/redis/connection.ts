import { isIP } from "node:net";
import { createClient } from "redis";
import { NoAnswer, within } from "../deadline.js";

const QUIET_MS = 5000;

function newClient(url: string) {
  const { protocol, hostname } = new URL(url);
  // A proxy that serves many databases picks one by this name. TLS does not allow an address there.
  const named = protocol === "rediss:" && !isIP(hostname.replace(/^\[|\]$/g, ""));
  const tls = named && { tls: true as const, servername: hostname };
  // The coach decides what to send again, so the client neither queues nor reconnects by itself.
  const client = createClient({ url, disableOfflineQueue: true, socket: { ...tls, reconnectStrategy: false } });
  // Every failure also rejects the commands that it hit.
  client.on("error", () => {});
  // An idle connection must not keep the process alive. While a request runs, its deadline's timer does.
  client.unref();
  return client;
}

export type Client = ReturnType<typeof newClient>;

/** The address as it may be printed: without the user name and password. */
export function addressOf(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (parsed && /^rediss?:$/.test(parsed.protocol) && parsed.host && /^(\/\d*)?$/.test(parsed.pathname)) {
    return `${parsed.protocol}//${parsed.host}${parsed.pathname}`;
  }
  throw new TypeError(
    "A Redis URL looks like redis://[user:password@]host[:port][/database], or rediss:// for TLS. " +
      "Percent-encode any / ? # or @ in the password.",
  );
}

/** One connection, opened on demand and again after it breaks. */
export class Connection {
  readonly address: string;
  readonly #url: string;
  #current: { client: Client; ready: Promise<unknown> } | undefined;
  readonly #running = new Set<Promise<unknown>>();
  #quietUntil = 0;

  constructor(url: string) {
    this.address = addressOf(url);
    this.#url = url;
  }

  /** For work that a conversation waits for: after a timeout it fails at once for a while, instead of waiting again. */
  async runPromptly<T>(timeoutMs: number, work: (client: Client) => Promise<T>): Promise<T> {
    if (performance.now() < this.#quietUntil) throw this.#failure(new NoAnswer("no answer in time"));
    return this.run(timeoutMs, work);
  }

  async run<T>(timeoutMs: number, work: (client: Client) => Promise<T>): Promise<T> {
    if (!this.#current?.client.isOpen) {
      const client = newClient(this.#url);
      this.#current = { client, ready: client.connect() };
    }
    const { client, ready } = this.#current;
    const request = within(
      timeoutMs,
      ready.then(() => work(client)),
    );
    this.#running.add(request);
    try {
      const result = await request;
      this.#quietUntil = 0;
      return result;
    } catch (error) {
      if (error instanceof NoAnswer) this.#quietUntil = performance.now() + QUIET_MS;
      if (client.isOpen && (error instanceof NoAnswer || !client.isReady)) client.destroy();
      throw this.#failure(error);
    } finally {
      this.#running.delete(request);
    }
  }

  /** Waits for running requests, which may be another coach's. */
  async close(): Promise<void> {
    const client = this.#current?.client;
    this.#current = undefined;
    await Promise.allSettled(this.#running);
    if (client?.isOpen) client.destroy();
  }

  #failure(error: unknown): Error {
    // A name with several addresses fails with an AggregateError, which has no message of its own.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    return new Error(`${this.address}: ${cause instanceof Error ? cause.message : String(cause)}`);
  }
}
