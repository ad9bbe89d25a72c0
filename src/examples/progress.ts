import { counted, printable } from "../health/words.js";
import type { Tool } from "../repair/types.js";
import type { Outcome } from "./comparison.js";
import type { SampleFault } from "./sample-faults.js";
import type { Plan, Written } from "./write-samples.js";

export type Stage = "screen" | "without" | "with";

const FAULTS: Record<SampleFault, string> = {
  unreadable: "it is not the JSON that was asked for",
  invalid: "the call does not fit the schema",
  placeholder: "the call holds a placeholder",
  "names-tool": "the request names the tool or a field",
  "unstated-value": "the request does not state a value of the call",
  repeated: "it repeats an earlier one",
};

const OUTCOMES: Record<Outcome, string> = { right: "right", wrong: "wrong call", "no-call": "no call that can run" };

const step = (stage: string, done: number, total: number, tool: Tool, news: string) =>
  `${stage.padEnd(8)}${`${done}/${total}`.padEnd(9)}${printable(tool.name)}: ${news}`;

export const describePlan = ({ screening, tests, mostAttempts }: Plan, toolCount: number): string =>
  `For ${counted(toolCount, "tool")}, the writer gets ${screening + tests} requests, or up to ${mostAttempts} if its answers are refused.\n` +
  `The learner gets up to ${screening + 2 * tests}: ${screening} to find the hard tools, then ${tests} without the examples and ${tests} with them.`;

export const describeAnswer = (plan: Plan, tool: Tool, accepted: number, fault: SampleFault | undefined): string =>
  step("write", accepted, plan.screening + plan.tests, tool, fault ? `refused, since ${FAULTS[fault]}` : "accepted");

export const describeReply = (stage: Stage, done: number, total: number, tool: Tool, outcome: Outcome): string =>
  step(stage, done, total, tool, OUTCOMES[outcome]);

export function describeShortfall(written: readonly Written[], leastTests: number): string {
  const faults = written.flatMap((each) => each.faults);
  const reasons = Object.entries(FAULTS)
    .map(([fault, reason]) => ({ reason, count: faults.filter((each) => each === fault).length }))
    .filter(({ count }) => count > 0)
    .map(({ reason, count }) => `${count} since ${reason}`);
  const tests = written.flatMap((each) => each.tests).length;
  return `The writer made ${tests} of the ${leastTests} test requests that are needed. Its other answers were refused: ${reasons.join("; ")}. Name a stronger model with --writer-model.`;
}
