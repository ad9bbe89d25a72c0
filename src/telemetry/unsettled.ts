import { deferred } from "./deferred.js";
import type { RepairEvent } from "./events.js";

const GENERATION_MS = 30_000;
const GENERATION_SIZE = 1024;

export interface Unsettled {
  /** Returns the handle for `settle`. */
  hold(event: RepairEvent): string;
  settle(handle: string, succeeded: boolean | undefined): void;
  releaseAll(): void;
}

/**
 * Holds the events of repaired calls until their tools end, and releases each exactly once. A call may be refused,
 * hang, or end in another process, so an event that has waited two generations goes out with its ending unknown.
 */
export function unsettled(release: (event: RepairEvent) => void): Unsettled {
  // Handles travel in tickets, so one made by another process must match nothing here.
  const prefix = `${Math.random().toString(36).slice(2, 10)}-`;
  let count = 0;
  let young = new Map<string, RepairEvent>();
  let old = new Map<string, RepairEvent>();
  const later = deferred(GENERATION_MS, age, releaseAll);

  function age(): void {
    const expired = old;
    old = young;
    young = new Map();
    if (old.size > 0) later.schedule();
    for (const event of expired.values()) release(event);
  }

  function releaseAll(): void {
    age();
    age();
    later.cancel();
  }

  function hold(event: RepairEvent): string {
    if (young.size >= GENERATION_SIZE) age();
    const handle = prefix + count++;
    young.set(handle, event);
    later.schedule();
    return handle;
  }

  function settle(handle: string, succeeded: boolean | undefined): void {
    const event = young.get(handle) ?? old.get(handle);
    if (event === undefined) return;
    if (!young.delete(handle)) old.delete(handle);
    event.succeeded = succeeded ?? null;
    release(event);
  }

  return { hold, settle, releaseAll };
}
