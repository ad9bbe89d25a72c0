import { isLostTurn } from "../../teaching/index.js";
import { sumOf } from "../counts.js";
import { serverFlags } from "../naming.js";
import type { ModelHealth } from "../types.js";
import { counted, figure, outOf, percent, printable } from "../words.js";
import { type Draft, surelyAbove, TOLERABLE_SHARE } from "./draft.js";

const BOUNCE_ADVICE = new Map([
  ["cut-off", "Raise the output token limit, or let the tool take its input in smaller pieces."],
  ["unknown-tool", "Check that the prompt and the history name only tools that are offered."],
  ["unparsable", "Check the server's chat template and tool-call parser for this model."],
  ["copied-example", "Give the example strings that no request holds by chance, or remove the lesson."],
  ["over-limit", "Let the tool take its input in smaller pieces."],
]);
const INVALID_ADVICE = "Spell that out in the tool's description, or add an alias or a mode of your own.";

function* bounceFindings(model: ModelHealth): Iterable<Draft> {
  const { calls, bounced, unrepaired, faults, afterBounce, extraRequests } = model;
  const causes = [...unrepaired, ...faults.filter(({ kind }) => isLostTurn(kind))];
  if (causes.length > 0 && causes.every(({ cleared }) => cleared)) return;
  const open = unrepaired.filter(({ cleared }) => !cleared);
  const [shape] = open;
  if (
    shape &&
    surelyAbove(
      TOLERABLE_SHARE,
      Math.min(
        bounced,
        sumOf(open, (each) => each.bounced),
      ),
      calls,
    )
  ) {
    const commonest = [shape.tool, shape.summary || shape.reason].filter(Boolean).map(printable).join(" ");
    yield {
      kind: "frequent-bounces",
      ...(shape.tool && { tool: shape.tool }),
      weight: bounced,
      message: `${percent(bounced, calls)} of calls bounce. Commonest: ${commonest}.`,
      advice: BOUNCE_ADVICE.get(shape.reason) ?? INVALID_ADVICE,
    };
  }
  const { recovered, unrecovered } = afterBounce;
  if (surelyAbove(0.5, unrecovered, recovered + unrecovered)) {
    yield {
      kind: "poor-recovery",
      weight: unrecovered,
      message: `only ${outOf(recovered, recovered + unrecovered)} next tries after a bounce could run.`,
      advice: 'Simplify the tools that bounce, or switch to a stronger model on the "stuck" event.',
    };
  }
  if (surelyAbove(TOLERABLE_SHARE, extraRequests, calls)) {
    yield {
      kind: "extra-requests",
      weight: extraRequests,
      message: `asking again cost ${counted(extraRequests, "extra request")} over ${counted(calls, "call")}.`,
      advice: "Fix the costliest faults, or lower the adapter's retries option.",
      command: ["health"],
    };
  }
}

function* textFindings(model: ModelHealth, since: number): Iterable<Draft> {
  const { probe } = model;
  const { leaked, parsed } = model.textCalls;
  if (probe?.learnt && probe.at >= since) {
    yield {
      kind: "text-learnt",
      weight: parsed,
      message: "kept writing its calls as text, and confirmed them when asked, so such calls now run at once.",
      advice: "To have each one confirmed again:",
      command: ["probe", "--reset", ...serverFlags(model)],
      namesModel: true,
    };
  }
  if (probe?.stale) {
    yield {
      kind: "stale-probe",
      weight: 1,
      message: `its probe verdict (${probe.calls}) is stale: calls written as text keep failing to parse.`,
      advice: "Run toolcoach probe --upstream URL --model NAME again, or add --reset to clear the verdict.",
    };
  }
  const turnedOn = parsed > 0 || probe?.calls === "extract" || probe?.calls === "protocol";
  if (leaked > 0 && !turnedOn) {
    yield {
      kind: "text-leak",
      weight: leaked,
      message: `${figure(leaked)} of its replies held a tool call written as text, which did not run.`,
      advice: 'To run such calls, set the option textCalls to "auto" or "extract".',
    };
  }
}

export const trafficFindings = (model: ModelHealth, since: number): Draft[] => [
  ...bounceFindings(model),
  ...textFindings(model, since),
];
