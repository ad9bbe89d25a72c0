import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createCoach, memoryStore } from "toolcoach";
import { onTestFinished } from "vitest";

export const NOW = Date.UTC(2026, 0, 15);
export const KEY = { host: "box", endpoint: "", model: "small" };

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export const delta = (rows, records = {}, key = KEY) => ({ ...key, rows, records });
export const batch = (deltas, memos = [], at = NOW) => ({ id: crypto.randomUUID(), at, deltas, memos });
export const oneRepair = (key = KEY) => batch([delta({ "total|": { repaired: 1 } }, {}, key)]);

/** The text of every file under a folder, by its relative path. */
export function filesIn(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map((file) => join(file.parentPath, file.name));
  return Object.fromEntries(paths.map((path) => [path.slice(folder.length + 1), readFileSync(path, "utf8")]));
}

export const TOOLS = [
  {
    name: "read",
    inputSchema: {
      type: "object",
      properties: { path: { type: "string" }, limit: { type: "integer" } },
      required: ["path"],
    },
  },
];
export const CLEAN = { name: "read", arguments: '{"path":"a.txt"}' };
export const REPAIRABLE = { name: "read", arguments: '{"path":"a.txt","limit":"5"}' };
export const INVALID = { name: "read", arguments: '{"limit":5}' };

/** A coach that is closed after the test, with its warnings, its events and one conversation. */
export async function coaching(options = {}, conversation = {}) {
  const [warnings, events] = [[], []];
  const coach = createCoach({
    store: memoryStore(),
    onWarning: (message) => warnings.push(message),
    onEvent: (event) => events.push(event),
    ...options,
  });
  onTestFinished(() => coach.close());
  const chat = await coach.conversation({ model: "small", tools: TOOLS, ...conversation });
  return { coach, chat, warnings, events };
}

export async function modelsIn(store) {
  const coach = createCoach({ store });
  const { models } = await coach.health();
  await coach.close();
  return models;
}
