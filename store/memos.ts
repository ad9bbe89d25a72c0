import { LRUCache } from "lru-cache";
import { bytesOf } from "./size.js";
import type { Memo } from "./store.js";

/** Memos in bounded memory: the first value stays until it expires, or until it is the least recently used. */
export class MemoTable {
  readonly #memos: LRUCache<string, Memo>;

  constructor(maxBytes: number) {
    this.#memos = new LRUCache<string, Memo>({ maxSize: maxBytes, sizeCalculation: bytesOf });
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

  delete(key: string): void {
    this.#memos.delete(key);
  }
}
