import { LRUCache } from "lru-cache";
import { batchOf, bytesOf, DAY_MS, MAX_MEMO_BYTES, type Memo, MemoTable } from "../../store/index.js";
import type { Runtime } from "../runtime.js";
import { FlushScheduler } from "./flush-scheduler.js";
import type { StoreLink } from "./store-link.js";

/** How long a conversation can be resumed with the same prompt and the same notes. */
export const MEMO_LIFE_MS = 90 * DAY_MS;
const RETRY_DELAY_MS = 1000;
const EAGER_BATCH = 500;
/** Of the memos that are cached here, and of those that wait for the store. */
const MAX_BYTES = 4 * 2 ** 20;

/** Expiring first-write-wins state: read from memory first, and written to the store as soon as the caller yields. */
export class Memos {
  readonly #local = new MemoTable(MAX_BYTES);
  /** Keys whose last read failed. The store may have a value, and it outranks any that was made here since. */
  readonly #unread = new LRUCache<string, true>({ maxSize: MAX_BYTES, sizeCalculation: (_, key) => key.length + 1 });
  readonly #unsent = new LRUCache<string, Memo>({ maxSize: MAX_BYTES, sizeCalculation: bytesOf });
  readonly #scheduler: FlushScheduler;

  constructor(
    private readonly link: StoreLink,
    private readonly runtime: Runtime,
  ) {
    const batch = () => batchOf(runtime.now(), [], [...this.#unsent.values()].reverse());
    this.#scheduler = new FlushScheduler(RETRY_DELAY_MS, link, {
      isEmpty: () => this.#unsent.size === 0,
      send: async () => {
        const sent = batch();
        if (sent.memos.length === 0 || !(await link.write(sent))) return;
        for (const { key } of sent.memos) this.#unsent.delete(key);
        if (this.#unsent.size > 0) void this.flush();
      },
      atExit: () => [batch()],
    });
  }

  /** Undefined when the store failed, where `recall` would say that the keys are absent. */
  async read(keys: readonly string[]): Promise<(string | undefined)[] | undefined> {
    const values = await this.recall(keys);
    return keys.some((key) => this.#unread.has(key)) ? undefined : values;
  }

  async recall(keys: readonly string[]): Promise<(string | undefined)[]> {
    const now = this.runtime.now();
    const asked = keys.filter((key) => this.#unread.has(key) || this.#local.get(key, now) === undefined);
    const stored = asked.length > 0 ? await this.link.read("recall", (store) => store.recall(asked, now)) : undefined;
    const found = new Map(asked.map((key, index) => [key, stored?.answer[index]]));
    for (const [key, value] of found) {
      if (!stored) this.#unread.set(key, true);
      else if (this.#unread.delete(key) && value !== undefined) this.#local.delete(key);
    }
    return keys.map((key) => found.get(key) ?? this.#local.get(key, now));
  }

  /** True, once, when a value was made here because a read failed, and the store turns out to have another. */
  async superseded(key: string): Promise<boolean> {
    if (!this.#unread.has(key)) return false;
    const ours = this.#local.get(key, this.runtime.now());
    return (await this.recall([key]))[0] !== ours;
  }

  remember(key: string, value: string): void {
    const now = this.runtime.now();
    const memo = { key, value, expiresAt: now + MEMO_LIFE_MS };
    if (!this.#local.add(memo, now)) return;
    if (bytesOf(memo) > MAX_MEMO_BYTES) {
      this.runtime.warn(
        `A conversation's record is over ${MAX_MEMO_BYTES / 1024} KiB, so other processes will not see it.`,
      );
      return;
    }
    this.#unsent.set(key, memo);
    this.#scheduler.schedule();
    if (this.#unsent.size === 1) setImmediate(() => void this.flush());
    if (this.#unsent.size === EAGER_BATCH) void this.flush();
  }

  flush(): Promise<void> {
    return this.#scheduler.flush();
  }

  close(): Promise<void> {
    return this.#scheduler.close();
  }
}
