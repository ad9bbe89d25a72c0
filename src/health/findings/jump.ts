import { wilson } from "../../teaching/index.js";
import { faultsIn, lastDays, startOfLastDays, totalOf } from "../counts.js";
import type { ModelHealth, Outcomes, ToolHealth } from "../types.js";
import { counted, percent, printable } from "../words.js";
import { type Draft, LEAST_CASES } from "./draft.js";

/** A short span catches a jump at once, and a long one catches it in light traffic. */
const SPANS_IN_DAYS = [1, 2, 3, 7];
/** 99% intervals that do not overlap, because every tool of every model is tested. */
const Z = 2.576;
const LEAST_FACTOR = 2;

const rateOf = (outcomes: Outcomes) => faultsIn(outcomes) / outcomes.calls;
const intervalOf = (outcomes: Outcomes) => wilson(faultsIn(outcomes), outcomes.calls, Z);

function jumpOf({ tool, days }: ToolHealth, now: number): Draft[] {
  const spans = SPANS_IN_DAYS.map((span) => {
    const recent = lastDays(days, span, now);
    const before = totalOf(days.filter(({ day }) => day < startOfLastDays(span, now)));
    return { span, recent, before, gap: intervalOf(recent)[0] - intervalOf(before)[1] };
  });
  const [clearest] = spans
    .filter(({ recent, gap }) => gap > 0 && faultsIn(recent) >= LEAST_CASES)
    .filter(({ recent, before }) => rateOf(recent) >= LEAST_FACTOR * rateOf(before))
    .sort((a, b) => b.gap - a.gap);
  if (!clearest) return [];
  const { span, recent, before } = clearest;
  const rate = (outcomes: Outcomes) =>
    `${percent(faultsIn(outcomes), outcomes.calls)} of ${counted(outcomes.calls, "call")}`;
  const when = span === 1 ? "today" : `in the last ${span} days`;
  return [
    {
      kind: "fault-jump",
      tool,
      weight: faultsIn(recent),
      message: `faults on ${printable(tool)} jumped to ${rate(recent)} ${when}, from ${rate(before)} before.`,
      advice: "Look for what changed: the tool's schema or description, the model's version, or its server.",
      command: ["health", "--tool", tool],
    },
  ];
}

/** Bounces whose cause has been fixed no longer count as a jump. */
function withoutCleared(tool: ToolHealth, { unrepaired }: ModelHealth): ToolHealth {
  const shapes = unrepaired.filter((shape) => shape.tool === tool.tool);
  if (shapes.length === 0 || shapes.some(({ cleared }) => !cleared)) return tool;
  return { ...tool, days: tool.days.map((day) => ({ ...day, clean: day.clean + day.bounced, bounced: 0 })) };
}

export const jumpFindings = (model: ModelHealth, now: number): Draft[] =>
  model.tools.flatMap((tool) => jumpOf(withoutCleared(tool, model), now));
