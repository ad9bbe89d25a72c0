import { LRUCache } from "lru-cache";
import type { Memo } from "./store.js";

const OVERHEAD = 100;

/** Memos in bounded memory: the first value stays until it expires, or until it is the least recently used. */
export class MemoTable {
  readonly #memos: LRUCache<string, Memo>;

  constructor(maxCharacters: number) {
    this.#memos = new LRUCache({
      maxSize: maxCharacters,
      sizeCalculation: ({ key, value }) => key.length + value.length + OVERHEAD,
    });
  }

  get(key: string, now: number): string | undefined {
    const memo = this.#memos.get(key);
    return memo && memo.expiresAt > now ? memo.value : undefined;
  }

  /** False when the key already has a value. */
  add(memo: Memo, now: number): boolean {
    if (this.get(memo.key, now) !== undefined) return false;
    this.#memos.set(memo.key, memo);
    return true;
  }
}
