import { NoAnswer, within } from "../../store/deadline.js";
import type { Batch, Store } from "../../store/index.js";
import { messageOf, type Runtime } from "../runtime.js";

const READ_DEADLINE_MS = 2000;
const WRITE_DEADLINE_MS = 15_000;
/** After a read has hung, conversations open without asking the store for this long. */
const REST_MS = 5000;

/** A read-only or full disk fails in several ways, and is still one problem. */
export const STORE_TOPIC = "store";

/** A store that never throws and never keeps its caller waiting for long. */
export class StoreLink {
  #restUntil = 0;

  constructor(
    readonly store: Store,
    private readonly runtime: Runtime,
  ) {}

  /** Undefined when the store failed, which an answer of `undefined` is not. */
  async read<Answer>(ask: (store: Store) => Promise<Answer>): Promise<{ answer: Answer } | undefined> {
    if (performance.now() < this.#restUntil) return undefined;
    return this.#attempt(ask, READ_DEADLINE_MS, () => {
      this.#restUntil = performance.now() + REST_MS;
    });
  }

  /** For work that no conversation waits for. */
  patiently<Answer>(ask: (store: Store) => Promise<Answer>): Promise<{ answer: Answer } | undefined> {
    return this.#attempt(ask, WRITE_DEADLINE_MS);
  }

  async write(batch: Batch): Promise<boolean> {
    return (await this.patiently((store) => store.write(batch))) !== undefined;
  }

  writeAtExit(batch: Batch): void {
    try {
      this.store.writeSync?.(batch);
    } catch (error) {
      this.#failed(error);
    }
  }

  async #attempt<Answer>(ask: (store: Store) => Promise<Answer>, deadlineMs: number, onLate?: () => void) {
    try {
      const answer = await within(deadlineMs, ask(this.store));
      this.#restUntil = 0;
      return { answer };
    } catch (error) {
      if (error instanceof NoAnswer) onLate?.();
      this.#failed(error);
      return undefined;
    }
  }

  #failed(error: unknown): void {
    this.runtime.warn(`The store failed, so tool calls go on with what is in memory: ${messageOf(error)}`, STORE_TOPIC);
  }
}
