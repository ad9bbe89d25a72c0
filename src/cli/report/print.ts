import { jsonText } from "../../health/config-text.js";
import type { Terminal } from "../../health/text/layout.js";

const PIPE_WIDTH = 120;
const WIDEST = 140;

export function terminalOf(stream: NodeJS.WriteStream): Terminal {
  if (!stream.isTTY) return { width: PIPE_WIDTH, colour: false };
  return { width: Math.min(stream.columns || PIPE_WIDTH, WIDEST), colour: stream.hasColors() };
}

export function printJson(data: unknown): void {
  console.log(jsonText(data, 2));
}
