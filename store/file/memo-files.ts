import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { MAX_MEMO_BYTES } from "../size.js";
import type { Memo } from "../store.js";
import { unlessMissing } from "./error-code.js";
import { appendRotating, dropPreviousIf, previousOf, rotateIf } from "./rotating-file.js";

/*
 * Memos are spread by key over small append-only files, one `[key, expiresAt, value]` line each. So a write needs no
 * lock, a lookup reads one bucket however many memos there are, and every process agrees on which value came first.
 */

const BUCKETS = 1024;
const BUCKET_BYTES = MAX_MEMO_BYTES;
const SWEEP_EVERY_MS = 60_000;

function bucketOf(key: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < key.length; index++) hash = Math.imul(hash ^ key.charCodeAt(index), 0x01000193);
  return ((hash ^ (hash >>> 16)) >>> 0) % BUCKETS;
}

function contentOf(file: string): Buffer {
  // Most look-ups in a young store find no file, and a thrown ENOENT costs ten times this check.
  const exists = statSync(file, { throwIfNoEntry: false }) !== undefined;
  return (exists && unlessMissing(() => readFileSync(file))) || Buffer.alloc(0);
}

/** Undefined for a line that a crash or a full disk cut short. */
function parseLine(line: string): Memo | undefined {
  try {
    const [key, expiresAt, value] = JSON.parse(line);
    return typeof key === "string" && typeof value === "string" ? { key, expiresAt, value } : undefined;
  } catch {
    return undefined;
  }
}

/** The newline comes first, so that a line cut short never swallows the next. */
const lineOf = ({ key, expiresAt, value }: Memo) => `\n${JSON.stringify([key, expiresAt, value])}`;

function valueIn(content: Buffer, key: string, now: number): string | undefined {
  const opening = `\n[${JSON.stringify(key)},`;
  for (let start = content.indexOf(opening); start >= 0; start = content.indexOf(opening, start + 1)) {
    const end = content.indexOf("\n", start + 1);
    const memo = parseLine(content.toString("utf8", start, end < 0 ? undefined : end));
    if (memo && memo.expiresAt > now) return memo.value;
  }
  return undefined;
}

function liveMemosIn(file: string, now: number): Memo[] {
  const memos = contentOf(file).toString().split("\n").filter(Boolean).map(parseLine);
  return memos.filter((memo): memo is Memo => memo !== undefined && memo.expiresAt > now);
}

export class MemoFiles {
  #sweptAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly folder: string) {}

  #fileOf(bucket: number): string {
    return join(this.folder, `${bucket.toString(16).padStart(3, "0")}.jsonl`);
  }

  recall(key: string, now: number): string | undefined {
    const file = this.#fileOf(bucketOf(key));
    // Read in this order, a rotation in between hides nothing.
    const current = valueIn(contentOf(file), key, now);
    return valueIn(contentOf(previousOf(file)), key, now) ?? current;
  }

  keep(memos: readonly Memo[], now: number): void {
    for (const memo of memos) {
      if (this.recall(memo.key, now) !== undefined) continue;
      appendRotating(this.#fileOf(bucketOf(memo.key)), lineOf(memo), BUCKET_BYTES);
    }
    if (memos.length > 0 && Math.abs(now - this.#sweptAt) >= SWEEP_EVERY_MS) this.#sweep(now);
  }

  /** Every memo that has not expired, the first for each key first. */
  *live(now: number): Generator<Memo[]> {
    for (let bucket = 0; bucket < BUCKETS; bucket++) {
      const file = this.#fileOf(bucket);
      yield [...liveMemosIn(previousOf(file), now), ...liveMemosIn(file, now)];
    }
  }

  /** Clears expired memos out of one bucket, so that a quiet store shrinks too. */
  #sweep(now: number): void {
    this.#sweptAt = now;
    const names = (unlessMissing(() => readdirSync(this.folder)) ?? []).filter((name) => /\.jsonl(\.1)?$/.test(name));
    const name = names[Math.floor(Math.random() * names.length)];
    if (name === undefined) return;
    const file = join(this.folder, name.replace(/\.1$/, ""));
    const previousExpired = () => liveMemosIn(previousOf(file), now).length === 0;
    // Another process may be appending to the current file, so only the previous one is ever removed.
    rotateIf(file, () => contentOf(file).length > 0 && previousExpired());
    dropPreviousIf(file, previousExpired);
  }
}
