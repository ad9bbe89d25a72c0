import { isTeachable } from "../../teaching/index.js";
import { groupBy, sumOf } from "../counts.js";
import { serverFlags } from "../naming.js";
import type { ModelHealth } from "../types.js";
import { counted, listed, printable } from "../words.js";
import { type Draft, surelyAbove, TOLERABLE_SHARE } from "./draft.js";

/** Tools that keep costing requests, and whose lesson is no worked example. An alias is the cure for a made-up name. */
function needExamples({ faults, tools, lessons }: ModelHealth): { tool: string; requests: number }[] {
  const open = faults.filter((fault) => isTeachable(fault) && !fault.cleared && fault.meant === null);
  const byTool = groupBy(open, ({ tool }) => tool);
  return tools.flatMap(({ tool, calls }) => {
    const requests = sumOf(byTool.get(tool) ?? [], (fault) => fault.requests);
    const lesson = lessons.find((each) => each.tool === tool);
    const hasExample = lesson !== undefined && lesson.form !== "sentence" && lesson.rule !== "parked";
    return !hasExample && surelyAbove(TOLERABLE_SHARE, requests, Math.max(requests, calls)) ? [{ tool, requests }] : [];
  });
}

function* exampleFindings(model: ModelHealth): Iterable<Draft> {
  const needy = needExamples(model).sort((a, b) => b.requests - a.requests);
  const [worst] = needy;
  if (!worst) return;
  const requests = sumOf(needy, (each) => each.requests);
  yield {
    kind: "needs-example",
    tool: worst.tool,
    weight: requests,
    message: `calls to ${listed(
      needy.map(({ tool }) => printable(tool)),
      3,
    )} keep failing (${counted(requests, "request")} lost), with no worked example.`,
    advice: "Have examples written and tested. FILE lists the tools; for an MCP server, give -- COMMAND instead.",
    command: ["examples", ...serverFlags(model), "--tools", "FILE"],
    namesModel: true,
  };
}

function* standingFindings({ lessons }: ModelHealth): Iterable<Draft> {
  for (const { subject, tool, rule, verdict, waiting, configured } of lessons) {
    if (configured) continue;
    const about = tool === null ? { mode: subject, weight: 0 } : { tool, weight: 1 };
    const lesson = tool === null ? `the ${printable(subject)} rule` : `the lesson for ${printable(tool)}`;
    if (rule === "parked") {
      yield {
        ...about,
        kind: "rule-parked",
        message: `${lesson} is parked: in its trial it ${verdict === "harms" ? "caused more faults" : "had no effect"}.`,
        advice: "To stop the fault, change the schema of the fields where it happens.",
        command: tool === null ? ["health", "--mode", subject] : ["health", "--tool", tool],
      };
    }
    if (waiting) {
      yield {
        ...about,
        kind: "rule-waiting",
        message: `${lesson} has been earned, but the prompt has no place left for it.`,
        advice: "Raise policy.maxRules, or remove a lesson that matters less.",
        command: ["rules"],
      };
    }
  }
}

export const lessonFindings = (model: ModelHealth): Draft[] => [...exampleFindings(model), ...standingFindings(model)];
