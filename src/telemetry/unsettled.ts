import { deferred } from "./deferred.js";
import type { RepairEvent } from "./events.js";

const SWEEP_MS = 30_000;
const CAPACITY = 2048;

export interface Unsettled {
  /** Returns the handle for `recordOutcome`. */
  hold(event: RepairEvent): string;
  recordOutcome(handle: string, succeeded: boolean | undefined): void;
  releaseAll(): void;
}

/**
 * Holds the events of repaired calls until their tools end, and releases each exactly once. A call may be refused,
 * hang, or end in another process, so an event that has waited through two sweeps goes out with its ending unknown.
 */
export function unsettled(release: (event: RepairEvent) => void): Unsettled {
  // Handles travel in tickets, so one made by another process must match nothing here.
  const prefix = `${Math.random().toString(36).slice(2, 10)}-`;
  /** By handle, oldest first. */
  const held = new Map<string, RepairEvent>();
  let heldAtLastSweep: string[] = [];
  let count = 0;
  const later = deferred(SWEEP_MS, sweep, releaseAll);

  function recordOutcome(handle: string, succeeded?: boolean): void {
    const event = held.get(handle);
    held.delete(handle);
    if (event) release({ ...event, succeeded: succeeded ?? null });
  }

  function sweep(): void {
    for (const handle of heldAtLastSweep) recordOutcome(handle);
    heldAtLastSweep = [...held.keys()];
    if (held.size > 0) later.schedule();
  }

  function releaseAll(): void {
    later.cancel();
    for (const handle of held.keys()) recordOutcome(handle);
  }

  function hold(event: RepairEvent): string {
    recordOutcome(`${prefix}${count - CAPACITY}`);
    const handle = `${prefix}${count++}`;
    held.set(handle, event);
    later.schedule();
    return handle;
  }

  return { hold, recordOutcome, releaseAll };
}
