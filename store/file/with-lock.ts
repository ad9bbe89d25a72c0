import { setTimeout as sleep } from "node:timers/promises";
import { type Lock, tryLock } from "./lock.js";

const GIVE_UP_AFTER_MS = 10_000;

/** Returns false when it lost the lock before it could write, to be run again. */
export type LockedWork = (lock: Lock) => boolean;

/** Yields how long to pause before each further try, so that one loop serves both ways of waiting. */
function* tries(folder: string, work: LockedWork): Generator<number> {
  const deadline = performance.now() + GIVE_UP_AFTER_MS;
  for (let ceiling = 2; ; ceiling = Math.min(2 * ceiling, 50)) {
    const lock = tryLock(folder);
    try {
      if (lock && work(lock)) return;
    } finally {
      lock?.release();
    }
    if (performance.now() > deadline) throw new Error(`${folder} stayed locked by other processes`);
    yield 1 + Math.random() * ceiling;
  }
}

export async function withLock(folder: string, work: LockedWork): Promise<void> {
  for (const pause of tries(folder, work)) await sleep(pause);
}

/** Blocks the thread while it waits: only for a process that is exiting. */
export function withLockSync(folder: string, work: LockedWork): void {
  for (const pause of tries(folder, work)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, pause);
}
