import type { Terminal } from "../../health/text/layout.js";

const PIPE_WIDTH = 120;
const WIDEST = 140;

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  if (!stream.isTTY) return { width: PIPE_WIDTH, colour: false };
  return { width: Math.min(stream.columns || PIPE_WIDTH, WIDEST), colour: stream.hasColors() };
}

/** `JSON.stringify` leaves these raw, and a terminal acts on them. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function printJson(data: unknown): void {
  const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;
  console.log(JSON.stringify(data, null, 2).replace(UNESCAPED_CONTROLS, escaped));
}
