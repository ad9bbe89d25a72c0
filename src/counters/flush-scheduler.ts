import type { Batch } from "../../store/index.js";
import { type Deferred, deferred } from "../telemetry/deferred.js";
import type { StoreLink } from "./store-link.js";

export interface PendingWrites {
  isEmpty(): boolean;
  /** Writes what is waiting, and keeps what could not be written. Never rejects. */
  send(): Promise<void>;
  /** Everything that is not known to have arrived. */
  atExit(): (Batch | undefined)[];
  /** Called when the process exits with something unwritten. */
  onUnsent?(): void;
}

/** Schedulers whose store cannot write during `exit`. Each gets one try when the event loop runs dry. */
const dueBeforeExit = new Set<FlushScheduler>();

function flushBeforeExit(): void {
  for (const scheduler of dueBeforeExit) void scheduler.flush();
  dueBeforeExit.clear();
}

/** Decides when waiting writes go out: after a delay, on demand or at exit, one at a time. Keeps no process alive. */
export class FlushScheduler {
  readonly #timer: Deferred;
  #latest: Promise<void> = Promise.resolve();
  #queued = false;

  constructor(
    delayMs: number,
    private readonly link: StoreLink,
    private readonly writes: PendingWrites,
  ) {
    const atExit = () => {
      for (const batch of writes.atExit()) if (batch && !link.writeAtExit(batch)) writes.onUnsent?.();
    };
    this.#timer = deferred(delayMs, () => void this.flush(), atExit);
  }

  schedule(): void {
    this.#timer.schedule();
    if (this.link.store.writeSync || dueBeforeExit.has(this)) return;
    if (!process.listeners("beforeExit").includes(flushBeforeExit)) process.on("beforeExit", flushBeforeExit);
    dueBeforeExit.add(this);
  }

  /** Resolves when all that is waiting now has been written, or has failed to be. */
  flush(): Promise<void> {
    if (this.#queued || this.writes.isEmpty()) return this.#latest;
    this.#queued = true;
    // The timer stays set during the write: it is the retry, and what an exit in the meantime runs.
    this.#timer.schedule();
    this.#latest = this.#latest.then(async () => {
      this.#queued = false;
      await this.writes.send();
      if (this.writes.isEmpty()) this.#rest();
    });
    return this.#latest;
  }

  async close(): Promise<void> {
    await this.flush();
    this.#rest();
  }

  #rest(): void {
    this.#timer.cancel();
    dueBeforeExit.delete(this);
  }
}
