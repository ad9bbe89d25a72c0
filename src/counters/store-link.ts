import { NoAnswer, within } from "../../store/deadline.js";
import type { Batch, Profile, Store } from "../../store/index.js";
import { messageOf, type Runtime } from "../runtime.js";

const READ_DEADLINE_MS = 2000;
const WRITE_DEADLINE_MS = 15_000;
/** After a read has hung, conversations open without asking the store for this long. */
const REST_MS = 5000;

/** A read-only or full disk fails in several ways, and is still one problem. */
export const STORE_TOPIC = "store";

/** A store may fail at one of these and not at another, as a read-only disk does. */
type Operation = "read" | "recall" | "list" | "write counts" | "write memos" | "close";

/** A store that never throws and never keeps its caller waiting for long. Each outage costs one warning. */
export class StoreLink {
  readonly #failing = new Set<Operation>();
  #restUntil = 0;

  constructor(
    readonly store: Store,
    private readonly runtime: Runtime,
  ) {}

  /** Undefined when the store failed, which an answer of `undefined` is not. */
  async read<Answer>(operation: "read" | "recall", ask: (store: Store) => Promise<Answer>) {
    if (performance.now() < this.#restUntil) return undefined;
    return this.#attempt(operation, ask, READ_DEADLINE_MS, () => {
      this.#restUntil = performance.now() + REST_MS;
    });
  }

  async list(): Promise<Profile[] | undefined> {
    return (await this.#attempt("list", (store) => store.list(), WRITE_DEADLINE_MS))?.answer;
  }

  async write(batch: Batch): Promise<boolean> {
    const operation = batch.deltas.length > 0 ? "write counts" : "write memos";
    return (await this.#attempt(operation, (store) => store.write(batch), WRITE_DEADLINE_MS)) !== undefined;
  }

  /** False when the store failed, or cannot write while the process exits. */
  writeAtExit(batch: Batch): boolean {
    try {
      this.store.writeSync?.(batch);
      return this.store.writeSync !== undefined;
    } catch (error) {
      this.#warn(error);
      return false;
    }
  }

  async close(): Promise<void> {
    await this.#attempt("close", async (store) => store.close?.(), WRITE_DEADLINE_MS);
  }

  async #attempt<Answer>(
    operation: Operation,
    ask: (store: Store) => Promise<Answer>,
    deadlineMs: number,
    onLate?: () => void,
  ) {
    try {
      const answer = await within(deadlineMs, ask(this.store));
      this.#restUntil = 0;
      if (this.#failing.delete(operation)) this.runtime.resolved(STORE_TOPIC);
      return { answer };
    } catch (error) {
      if (error instanceof NoAnswer) onLate?.();
      this.#failing.add(operation);
      this.#warn(error);
      return undefined;
    }
  }

  #warn(error: unknown): void {
    this.runtime.warn(`The store failed, so tool calls go on with what is in memory: ${messageOf(error)}`, STORE_TOPIC);
  }
}
