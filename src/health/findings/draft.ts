import { wilson } from "../../teaching/index.js";
import type { Finding, FindingKind } from "../types.js";

/** A finding about one model. Its message follows the model's name. */
export interface Draft extends Pick<Finding, "kind" | "message" | "advice"> {
  readonly tool?: string;
  readonly mode?: string;
  /** The words of a `toolcoach` command, without the flags that pick the model. */
  readonly command?: readonly string[];
  /** The command has its own flags for the model. */
  readonly namesModel?: true;
  readonly config?: string;
  /** The calls that it concerns, which orders findings of one kind. */
  readonly weight: number;
}

/** In the order in which findings are shown. */
export const SEVERITIES: Record<FindingKind, Finding["severity"]> = {
  "fault-jump": "problem",
  "stale-probe": "problem",
  "prompt-cut": "advice",
  "made-up-names": "advice",
  "needs-example": "advice",
  "lost-turns": "advice",
  "near-twin": "advice",
  "text-learnt": "advice",
  "text-leak": "advice",
  "repairs-fail": "advice",
  "frequent-bounces": "advice",
  "poor-recovery": "advice",
  "shared-field": "advice",
  "rule-parked": "advice",
  "note-ignored": "advice",
  "rule-waiting": "advice",
  "extra-requests": "advice",
};

/** Fewer cases than this are an anecdote, whatever their share. */
export const LEAST_CASES = 5;

export const TOLERABLE_SHARE = 0.05;

/** Whether the true share is above `floor`, with 95% confidence. */
export function surelyAbove(floor: number, cases: number, trials: number): boolean {
  return cases >= LEAST_CASES && wilson(cases, trials)[0] > floor;
}
