import { LIMITS } from "../limits.js";

export class OverBudget extends Error {
  override message = "it takes too much work";
}

/** What is left for one call, or for compiling one schema, and the results that it has already paid for. */
export interface Budget {
  steps: number;
  patternMs: number;
  /** A value went unmatched because `patternMs` ran out. */
  patternTimedOut: boolean;
  results: Map<object, Map<unknown, unknown>> | undefined;
}

/** Schemas are shared between calls and modes check values from anywhere, so the budget is ambient. All its users are synchronous. */
let current: Budget | undefined;

/** Runs a task on a budget of its own. */
export function withBudget<T>(task: (budget: Budget) => T): T {
  const outer = current;
  current = { steps: LIMITS.steps, patternMs: LIMITS.patternMs, patternTimedOut: false, results: undefined };
  try {
    return task(current);
  } finally {
    current = outer;
  }
}

/** Runs a task on the budget that is open, or else on its own. */
export const onBudget = <T>(task: (budget: Budget) => T): T => (current ? task(current) : withBudget(task));

/** A step is about the work of checking one scalar's type. Throws `OverBudget`. */
export function spend(steps: number): void {
  if (!current) return;
  current.steps -= steps;
  if (current.steps < 0) throw new OverBudget();
}

const [STEPS_TO_RECALL, STEPS_TO_REMEMBER] = [8, 24];

/** Computes a result once for each rule and value, while the budget lasts. */
export function remembered<T>(rule: object, value: unknown, compute: (budget: Budget) => T): T {
  return onBudget((budget) => {
    spend(STEPS_TO_RECALL);
    budget.results ??= new Map();
    const results = budget.results.get(rule) ?? new Map<unknown, unknown>();
    if (!results.has(value)) {
      spend(STEPS_TO_REMEMBER);
      budget.results.set(rule, results);
      results.set(value, compute(budget));
    }
    return results.get(value) as T;
  });
}
