import { appendFileSync, chmodSync, statSync } from "node:fs";
import { open } from "node:fs/promises";
import { resolve } from "node:path";
import { PRIVATE_FILE } from "../../store/file/make-folder.js";
import { appendRotating } from "../../store/file/rotating-file.js";
import type { FaultyCall } from "../conversation/request-context.js";
import { messageOf } from "../runtime.js";
import { deferred } from "../telemetry/deferred.js";

export const RECORDING_MIB = 32;
const ROTATE_AT_BYTES = RECORDING_MIB * 2 ** 20;
const FLUSH_DELAY_MS = 100;
/** How a recording begins, also after an editor has saved it. */
const OPENING = /^\s*(?:$|\{\s*"recordedAt")/;

/** Adding to some other file, and later rotating it away, would ruin it. */
async function checkIsRecording(file: string): Promise<void> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return;
  if (!stats.isFile()) throw new Error("it is not a plain file.");
  const handle = await open(file);
  const { buffer, bytesRead } = await handle.read().finally(() => handle.close());
  if (!OPENING.test(buffer.toString("utf8", 0, bytesRead))) throw new Error(`${file} holds something else.`);
}

/** Gives the function that adds a call to a file for `replay`. Several processes may share the file. */
export async function openRecorder(path: string, warn: (message: string) => void): Promise<(call: FaultyCall) => void> {
  const file = resolve(path);
  try {
    for (const each of [file, `${file}.1`]) await checkIsRecording(each);
    // The last writer may have been killed in the middle of a line.
    appendFileSync(file, statSync(file, { throwIfNoEntry: false })?.size ? "\n" : "", { mode: PRIVATE_FILE });
    chmodSync(file, PRIVATE_FILE);
  } catch (error) {
    throw new Error(`Cannot record to ${path}: ${messageOf(error)}`);
  }

  const unwritten: string[] = [];
  const later = deferred(FLUSH_DELAY_MS, () => {
    try {
      for (const line of unwritten.splice(0)) appendRotating(file, line, ROTATE_AT_BYTES);
    } catch (error) {
      warn(`Calls are missing from the recording: ${messageOf(error)}`);
    }
  });

  return ({ model, conversation, tools, call: { finishReason, ...call } }) => {
    const recordedAt = new Date().toISOString();
    const line = `${JSON.stringify({ recordedAt, model, conversation, call, finishReason, tools })}\n`;
    if (Buffer.byteLength(line) > ROTATE_AT_BYTES) warn(`A call of over ${RECORDING_MIB} MiB was not recorded.`);
    else unwritten.push(line);
    later.schedule();
  };
}
