import { batchOf, DAY_MS, type Memo, MemoTable } from "../../store/index.js";
import type { Runtime } from "../runtime.js";
import { FlushScheduler } from "./flush-scheduler.js";
import type { StoreLink } from "./store-link.js";

/** How long a conversation can be resumed with the same prompt and the same notes. */
export const MEMO_LIFE_MS = 90 * DAY_MS;
const RETRY_DELAY_MS = 1000;
const EAGER_BATCH = 500;
/** Of the memos that are cached here, and of those that wait for the store. */
const MAX_CHARACTERS = 4_000_000;

const sizeOf = ({ key, value }: Memo) => key.length + value.length;

/** Expiring first-write-wins state: read from memory first, and written to the store as soon as the caller yields. */
export class Memos {
  readonly #local = new MemoTable(MAX_CHARACTERS);
  readonly #unsent = new Set<Memo>();
  readonly #scheduler: FlushScheduler;
  #unsentCharacters = 0;

  constructor(
    private readonly link: StoreLink,
    private readonly runtime: Runtime,
  ) {
    const batch = () => batchOf(runtime.now(), [], [...this.#unsent]);
    this.#scheduler = new FlushScheduler(RETRY_DELAY_MS, link, {
      isEmpty: () => this.#unsent.size === 0,
      send: async () => {
        const sent = batch();
        if (sent.memos.length === 0 || !(await link.write(sent))) return;
        for (const memo of sent.memos) this.#forget(memo);
        if (this.#unsent.size > 0) void this.flush();
      },
      atExit: () => [batch()],
    });
  }

  async recall(keys: readonly string[]): Promise<(string | undefined)[]> {
    const now = this.runtime.now();
    const local = keys.map((key) => this.#local.get(key, now));
    const missing = keys.filter((_, index) => local[index] === undefined);
    if (missing.length === 0) return local;
    const stored = await this.link.read((store) => store.recall(missing, now));
    let next = 0;
    return local.map((value) => value ?? stored?.answer[next++]);
  }

  remember(key: string, value: string): void {
    const now = this.runtime.now();
    const memo = { key, value, expiresAt: now + MEMO_LIFE_MS };
    if (!this.#local.add(memo, now)) return;
    this.#unsent.add(memo);
    this.#unsentCharacters += sizeOf(memo);
    if (this.#unsentCharacters > MAX_CHARACTERS) this.#dropOlderHalf();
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

  #dropOlderHalf(): void {
    for (const memo of [...this.#unsent].slice(0, this.#unsent.size >> 1)) this.#forget(memo);
  }

  #forget(memo: Memo): void {
    if (this.#unsent.delete(memo)) this.#unsentCharacters -= sizeOf(memo);
  }
}
