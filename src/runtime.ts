import { emitWarning } from "./repair/warning.js";

const MAX_WARNINGS = 200;
const CLOCK_TOPIC = "clock";

/** The clock and the warning channel, made safe: both come from the application, and neither may fail a call. */
export interface Runtime {
  now(): number;
  /** Reports each topic once. The topic is the message, unless one is given. */
  warn(message: string, topic?: string): void;
  /** Runs work that a call can do without. */
  safely<Result>(work: () => Result): Result | undefined;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function createRuntime(clock = () => Date.now(), onWarning: (message: string) => void = emitWarning): Runtime {
  const warned = new Set<string>();

  function warn(message: string, topic = message): void {
    if (warned.has(topic) || warned.size >= MAX_WARNINGS) return;
    warned.add(topic);
    try {
      onWarning(message);
    } catch {
      emitWarning(message);
    }
  }

  function safely<Result>(work: () => Result, topic?: string): Result | undefined {
    try {
      return work();
    } catch (error) {
      warn(`Some teaching or counting was skipped: ${messageOf(error)}. Tool calls are not affected.`, topic);
      return undefined;
    }
  }

  function now(): number {
    const time = safely(clock, CLOCK_TOPIC);
    // Whole milliseconds within the range of a Date, which every back end and report can hold.
    if (typeof time === "number" && Math.abs(time) <= 8e15) return Math.floor(time);
    warn("`now` did not give epoch milliseconds, so the system's clock is used.", CLOCK_TOPIC);
    return Date.now();
  }

  return { now, warn, safely };
}
