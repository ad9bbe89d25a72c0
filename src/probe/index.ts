import type { ProbeVerdict } from "../../store/index.js";
import { createToolset } from "../repair/toolset.js";
import { chatWith, type Upstream } from "../wire/client.js";
import { type Outcome, roundTrip, type Way } from "./round-trip.js";
import { TASKS, TOOLS } from "./tasks.js";

export interface Trial {
  readonly way: Way;
  readonly task: string;
  readonly outcome: Outcome;
}

export interface ProbeResult {
  readonly verdict: ProbeVerdict;
  readonly trials: readonly Trial[];
}

const WAYS: readonly Way[] = ["native", "full", "fenced", "single"];
/** Two of three, so that one slip or one lucky answer decides nothing. */
const MAJORITY = 2;

const hasPassed = (outcome: Outcome) => outcome === "passed" || outcome === "passed-as-text";

/** Finds the first way of offering tools that works for a model. Throws when the server, not the model, fails. */
export async function probe(upstream: Upstream, onTrial: (trial: Trial) => void): Promise<ProbeResult> {
  const chat = chatWith(upstream);
  const toolset = createToolset(TOOLS, {});
  const trials: Trial[] = [];
  for (const way of WAYS) {
    const outcomes: Outcome[] = [];
    for (const task of TASKS) {
      const trial = { way, task: task.name, outcome: await roundTrip(chat, toolset, way, task) };
      trials.push(trial);
      outcomes.push(trial.outcome);
      onTrial(trial);
      const passes = outcomes.filter(hasPassed).length;
      if (outcomes.length - passes >= MAJORITY) break;
      if (passes < MAJORITY) continue;
      if (way !== "native") return { verdict: { calls: "protocol", variant: way }, trials };
      return { verdict: { calls: outcomes.includes("passed-as-text") ? "extract" : "native" }, trials };
    }
  }
  return { verdict: { calls: "none" }, trials };
}
