import { appendFileSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { tryLock } from "./lock.js";
import { makeFolder, PRIVATE_FILE } from "./make-folder.js";

export const previousOf = (file: string): string => `${file}.1`;

/** Asks again under the lock: a second process acting on the same answer would drop a whole file of fresh lines. */
function ifStillDue(file: string, isDue: () => boolean, act: () => void): void {
  if (!isDue()) return;
  const lock = tryLock(`${file}.lock`);
  try {
    if (lock && isDue()) act();
  } finally {
    lock?.release();
  }
}

export function rotateIf(file: string, isDue: () => boolean): void {
  ifStillDue(file, isDue, () => renameSync(file, previousOf(file)));
}

export function dropPreviousIf(file: string, isDue: () => boolean): void {
  ifStillDue(file, isDue, () => rmSync(previousOf(file), { force: true }));
}

/**
 * Appends in one write, which a local file system does not interleave with another process's. A file that the text
 * would take past `maxBytes` first becomes the previous one.
 */
export function appendRotating(file: string, text: string, maxBytes: number): void {
  const size = () => statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  if (size() === 0) makeFolder(dirname(file));
  else rotateIf(file, () => size() > Math.max(0, maxBytes - Buffer.byteLength(text)));
  appendFileSync(file, text, { mode: PRIVATE_FILE });
}
