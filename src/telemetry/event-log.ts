import { appendRotating } from "../../store/file/rotating-file.js";
import { deferred } from "./deferred.js";
import type { CoachEvent } from "./events.js";

const FLUSH_DELAY_MS = 1000;
const ROTATE_AT_BYTES = 4 * 1024 * 1024;
/** More than the log's two files hold, so dropping the oldest loses nothing that rotation would have kept. */
const MAX_BUFFERED = 32_768;
const EVENTS_PER_WRITE = 512;

export interface EventLog {
  add(event: CoachEvent): void;
  flush(): void;
}

/** A JSON Lines file that several processes may share. When full it becomes `FILE.1`, replacing the last one. */
export function eventLog(file: string, warn: (message: string) => void): EventLog {
  let buffer: string[] = [];
  const later = deferred(FLUSH_DELAY_MS, flush);

  function flush(): void {
    later.cancel();
    const lines = buffer;
    if (lines.length === 0) return;
    buffer = [];
    try {
      for (let start = 0; start < lines.length; start += EVENTS_PER_WRITE) {
        appendRotating(file, lines.slice(start, start + EVENTS_PER_WRITE).join(""), ROTATE_AT_BYTES);
      }
    } catch (error) {
      warn(`The event log ${file} cannot be written: ${String(error)}`);
    }
  }

  function add(event: CoachEvent): void {
    if (buffer.push(`${JSON.stringify(event)}\n`) >= 2 * MAX_BUFFERED) buffer = buffer.slice(MAX_BUFFERED);
    later.schedule();
  }

  return { add, flush };
}
