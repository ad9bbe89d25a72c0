import { existsSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { ChatRequest, Complete, Completion } from "./chat.js";
import { digest } from "./digest.js";

/** Call ids are random and mean nothing, so they are left out of the key. */
const keyOf = (request: ChatRequest): string =>
  digest(
    JSON.stringify(request, (key, value) => (/^(tool_call_)?id$/.test(key) && typeof value === "string" ? "" : value)),
  );

/**
 * Asks the model each distinct request once, ever. Arms therefore share every reply until their prompts differ, and a
 * run resumes by playing again from the start.
 */
export function memoised(complete: Complete, folder: string): Complete {
  const replies = new Map<string, Promise<Completion>>();
  async function load(key: string, request: ChatRequest): Promise<Completion> {
    const file = join(folder, `${key}.json`);
    if (existsSync(file)) return (JSON.parse(await readFile(file, "utf8")) as { completion: Completion }).completion;
    const completion = await complete(request);
    await mkdir(folder, { recursive: true });
    await writeFile(`${file}.part`, JSON.stringify({ request, completion }));
    await rename(`${file}.part`, file);
    return completion;
  }
  return (request) => {
    const key = keyOf(request);
    const reply = replies.get(key) ?? load(key, request);
    replies.set(key, reply);
    return reply;
  };
}
