import { mayBeCutOff } from "../../repair/finish-reason.js";
import type { ReplyEnding } from "../core/index.js";
import { string } from "./json.js";

const REFUSALS = new Set<unknown>(["content_filter", "refusal", "error"]);

/** Whether a finish reason says that the model was stopped, rather than that it stopped. */
export function endingBy(reason: unknown): ReplyEnding {
  const refused = REFUSALS.has(reason);
  return { cutOff: refused || mayBeCutOff(string(reason)), refused };
}
