import type { ProbeVerdict } from "../../store/index.js";
import type { Trial } from "./index.js";
import type { Outcome, Way } from "./round-trip.js";

const WAYS: Record<Way, string> = {
  native: "native tools",
  full: "full primer",
  fenced: "fenced primer",
  single: "single-call primer",
};

const OUTCOMES: Record<Outcome, string> = {
  passed: "passed",
  "passed-as-text": "passed, with the call written as text",
  refused: "the server refused the tools",
  "no-call": "the model made no call",
  "wrong-call": "the model made the wrong call",
  "result-ignored": "the model did not use the result",
};

export function describeTrial({ way, task, outcome }: Trial): string {
  return `${WAYS[way].padEnd(20)}${task.padEnd(7)}${OUTCOMES[outcome]}`;
}

/** Completes a sentence that starts with the model's name. */
export function describeVerdict(verdict: ProbeVerdict | undefined): string {
  switch (verdict?.calls) {
    case undefined:
      return "now has no stored verdict.";
    case "native":
      return "calls tools natively. A call in its text is asked for again.";
    case "extract":
      return "takes native tools but writes calls as text. They will be extracted and run.";
    case "protocol":
      return `calls tools only through the ${WAYS[verdict.variant]}. It will get that in place of native tools.`;
    default:
      return "completed the tasks in none of the ways tried. Calls in its text stay off.";
  }
}
