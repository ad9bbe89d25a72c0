import { deferred } from "./deferred.js";
import type { RepairReport } from "./report.js";

const SWEEP_MS = 30_000;
const CAPACITY = 2048;

export interface Unsettled {
  /** Returns the handle for `recordOutcome`. */
  hold(event: RepairReport): string;
  recordOutcome(handle: string, succeeded: boolean | undefined): void;
  releaseAll(): void;
}

/**
 * Holds the events of repaired calls until their tools end, and releases each exactly once. A call may be refused,
 * hang, or end in another process, so an event that has waited through two sweeps goes out with its ending unknown.
 */
export function unsettled(release: (event: RepairReport) => void): Unsettled {
  // Handles travel in tickets, so one made by another process must match nothing here.
  const prefix = `${Math.random().toString(36).slice(2, 10)}-`;
  /** Events are numbered, and those from `oldest` up to `next` are at their number modulo the capacity. */
  const ring: (RepairReport | undefined)[] = [];
  let oldest = 0;
  let next = 0;
  let nextAtLastSweep = 0;
  const later = deferred(SWEEP_MS, sweep, releaseAll);

  function releaseOne(number: number, succeeded: boolean | null): void {
    const event = ring[number % CAPACITY];
    if (event === undefined) return;
    ring[number % CAPACITY] = undefined;
    event.succeeded = succeeded;
    release(event);
  }

  function releaseBefore(number: number): void {
    while (oldest < number) releaseOne(oldest++, null);
  }

  function sweep(): void {
    releaseBefore(nextAtLastSweep);
    nextAtLastSweep = next;
    if (oldest < next) later.schedule();
  }

  function releaseAll(): void {
    later.cancel();
    releaseBefore(next);
  }

  function hold(event: RepairReport): string {
    while (next - oldest >= CAPACITY) releaseOne(oldest++, null);
    ring[next % CAPACITY] = event;
    later.schedule();
    return prefix + next++;
  }

  function recordOutcome(handle: string, succeeded: boolean | undefined): void {
    const number = handle.startsWith(prefix) ? Number(handle.slice(prefix.length)) : -1;
    if (number >= oldest && number < next) releaseOne(number, succeeded ?? null);
  }

  return { hold, recordOutcome, releaseAll };
}
