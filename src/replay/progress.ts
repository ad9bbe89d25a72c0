const TERMINAL_EVERY_MS = 250;
const LOG_EVERY_MS = 10_000;
const CLEAR_LINE = "\r\x1b[K";

export interface Progress {
  update(lines: number): void;
  /** Makes room for other output. */
  clear(): void;
}

/** One line that is rewritten on a terminal, and an occasional line elsewhere. A short run shows neither. */
export function progressOn(stream: NodeJS.WriteStream): Progress {
  const every = stream.isTTY ? TERMINAL_EVERY_MS : LOG_EVERY_MS;
  let due = performance.now() + Math.max(every, 1000);
  let showing = false;
  return {
    update(lines) {
      if (performance.now() < due) return;
      due = performance.now() + every;
      showing = stream.isTTY;
      const text = `Replayed ${lines.toLocaleString("en-US")} lines`;
      stream.write(showing ? CLEAR_LINE + text : `${text}\n`);
    },
    clear() {
      if (showing) stream.write(CLEAR_LINE);
      showing = false;
    },
  };
}
