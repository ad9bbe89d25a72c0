import { hitTokenLimit } from "../../repair/read-arguments.js";
import { string } from "./json.js";

const INTERRUPTIONS = new Set<unknown>(["content_filter", "refusal", "error"]);

/** Whether a finish reason says that the model was stopped, rather than that it stopped. */
export function isCutOff(reason: unknown): boolean {
  return hitTokenLimit(string(reason)) || INTERRUPTIONS.has(reason);
}
