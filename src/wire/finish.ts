import { mayBeCutOff } from "../repair/finish-reason.js";
import { string } from "./json.js";
import type { Finish } from "./neutral.js";

const TOKEN_LIMIT = /^(?:length|max_?(?:output_)?tokens|model_length|model_context_window_exceeded)$/i;

export function finishOf(given: unknown): Finish {
  const reason = string(given);
  if (reason === "") return "unstated";
  if (mayBeCutOff(reason)) return TOKEN_LIMIT.test(reason) ? "length" : "stopped";
  return /tool|function/i.test(reason) ? "calls" : "stop";
}

/** The reply was ended before the model was done. */
export const isStopped = (finish: Finish): boolean => finish === "length" || finish === "stopped";

const WEIGHTS: readonly Finish[] = ["unstated", "stop", "calls", "length", "stopped"];

/** Some streams give two reasons, of which the later is a routine "stop". */
export function graverReason(earlier: unknown, later: unknown): unknown {
  return WEIGHTS.indexOf(finishOf(later)) > WEIGHTS.indexOf(finishOf(earlier)) ? later : earlier;
}
