import { emitWarning } from "./repair/warning.js";

const MAX_WARNINGS = 200;
const MAX_TOPIC_LENGTH = 1000;
const CLOCK_TOPIC = "clock";

/** The clock and the warning channel, made safe: both come from the application, and neither may fail a call. */
export interface Runtime {
  now(): number;
  /** Reports each topic once. The topic is the message, unless one is given. */
  warn(message: string, topic?: string): void;
  /** Says that a topic's problem has ended, so that the next one is reported. */
  resolved(topic: string): void;
  /** Like `warn`, for a process that may not live to print a process warning. */
  warnAtShutdown(message: string): void;
  /** Runs work that a call can do without. */
  safely<Result>(work: () => Result): Result | undefined;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

const printNow = (message: string) => console.error(`ToolcoachWarning: ${message}`);

export function createRuntime(clock = () => Date.now(), onWarning?: (message: string) => void): Runtime {
  const warned = new Set<string>();

  function report(message: string, topic: string, byDefault: (message: string) => void): void {
    if (warned.has(topic)) return;
    warned.add(topic);
    try {
      (onWarning ?? byDefault)(message);
    } catch {
      byDefault(message);
    }
  }

  function warn(message: string, topic = message): void {
    // Named topics are few, and a flood of other warnings must not silence them.
    if (topic !== message || warned.size < MAX_WARNINGS) report(message, topic.slice(0, MAX_TOPIC_LENGTH), emitWarning);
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

  return {
    now,
    warn,
    safely,
    resolved: (topic) => warned.delete(topic),
    warnAtShutdown: (message) => report(message, message, printNow),
  };
}
