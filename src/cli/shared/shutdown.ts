import { constants } from "node:os";
import { messageOf } from "../../runtime.js";

const SIGNALS = ["SIGINT", "SIGTERM"] as const;

export interface ShutdownOptions {
  /** A server that was told to stop has succeeded. A job that was cut short has not, and exits as a shell expects. */
  readonly interrupts?: boolean;
}

/**
 * On SIGINT or SIGTERM, awaits `finish` and exits. A second signal exits at once. Either way the process ends through
 * `process.exit`, which lets the file store and the event log flush.
 */
export function onShutdown(finish: () => unknown, { interrupts = false }: ShutdownOptions = {}): void {
  let finishing = false;
  for (const signal of SIGNALS) {
    const killedCode = 128 + constants.signals[signal];
    process.on(signal, async () => {
      if (finishing) process.exit(killedCode);
      finishing = true;
      try {
        await finish();
      } catch (error) {
        console.error(`toolcoach: ${messageOf(error)}`);
        process.exit(1);
      }
      process.exit(interrupts ? killedCode : 0);
    });
  }
}
