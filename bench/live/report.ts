import { difference, type Estimate, type Part, quotient, ratio, share, total } from "./estimate.js";
import type { Run } from "./evaluate.js";
import type { Kind } from "./jobs/job.js";
import type { Score } from "./score.js";

interface Figure {
  readonly label: string;
  readonly of: (score: Score) => Part;
  /** Decimal places. A figure without them is a share. */
  readonly digits?: number;
}

const FINISHED: Figure = { label: "Jobs finished", of: ({ finished }) => [finished, 1] };
const STEPS: Figure = { label: "Steps done right", of: ({ stepsRight, steps }) => [stepsRight, steps] };
const NOT_RUN: Figure = { label: "Calls that could not run, a job", digits: 2, of: (run) => [run.callsNotRun, 1] };
const WRONG: Figure = { label: "Wrong calls that ran, a job", digits: 2, of: ({ wrongCalls }) => [wrongCalls, 1] };
const JOB_FIGURES: readonly Figure[] = [
  FINISHED,
  STEPS,
  NOT_RUN,
  WRONG,
  { label: "Requests a finished job", digits: 1, of: ({ requests, finished }) => [requests, finished] },
  { label: "Tokens a finished job", digits: 0, of: ({ tokens, finished }) => [tokens, finished] },
];
const QUESTION_FIGURES: readonly Figure[] = [
  { ...FINISHED, label: "Answered, with nothing changed" },
  { label: "Drew a call", of: ({ callsWritten }) => [Number(callsWritten > 0), 1] },
  { ...WRONG, label: "Wrong calls that ran, a question" },
];
const SECTIONS: readonly (readonly [Kind, string, readonly Figure[]])[] = [
  ["learning", "Learning jobs", JOB_FIGURES],
  ["main", "Jobs", JOB_FIGURES],
  ["untaught", "Untaught jobs", JOB_FIGURES],
  ["question", "Questions", QUESTION_FIGURES],
];

function written({ value, low, high }: Estimate, write: (value: number) => string): string {
  if (!Number.isFinite(value)) return "no data";
  return `${write(value)} (${write(low)} to ${Number.isFinite(high) ? write(high) : "unbounded"})`;
}

const percent = (value: number) => `${(100 * value).toFixed(0)}%`;
const points = (value: number) => `${value > 0 ? "+" : ""}${(100 * value).toFixed(0)}`;

function cell({ digits }: Figure, parts: readonly Part[]): string {
  if (digits === undefined) return `${total(parts).join("/")}, ${written(share(parts), percent)}`;
  return written(ratio(parts), (value) => value.toFixed(digits));
}

/** Shares are compared in points, and counts as a factor. */
function change({ digits }: Figure, arm: readonly Part[], baseline: readonly Part[]): string {
  if (digits === undefined) return written(difference(arm, baseline), points);
  return written(quotient(arm, baseline), (value) => `×${value.toFixed(2)}`);
}

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function section(heading: string, figures: readonly Figure[], arms: readonly string[], runs: readonly Run[]): string[] {
  // Sorted, so that the intervals do not depend on which job ended first.
  const prompts = [...new Set(runs.map(({ job }) => job.prompt))].sort();
  if (prompts.length === 0) return [];
  const parts = (arm: string, { of }: Figure) =>
    prompts.map((prompt) =>
      total(runs.filter((run) => run.arm === arm && run.job.prompt === prompt).map(({ score }) => of(score))),
    );
  const pairs = arms
    .map((arm) => [arm, arm === "lessons" ? "repair" : "direct"] as const)
    .filter(([arm, baseline]) => arm !== baseline && arms.includes(baseline));
  const levels = table(
    ["", ...arms],
    figures.map((figure) => [figure.label, ...arms.map((arm) => cell(figure, parts(arm, figure)))]),
  );
  const changes = table(
    ["Change", ...pairs.map((pair) => pair.join(" against "))],
    figures.map((figure) => [
      figure.label,
      ...pairs.map(([arm, baseline]) => change(figure, parts(arm, figure), parts(baseline, figure))),
    ]),
  );
  return [`### ${heading} (${prompts.length})`, levels, ...(pairs.length > 0 ? [changes] : [])];
}

export function report(title: string, arms: readonly string[], runs: readonly Run[]): string {
  const sections = SECTIONS.flatMap(([kind, heading, figures]) => {
    const ofKind = runs.filter(({ arm, job }) => arms.includes(arm) && job.kind === kind);
    return section(heading, figures, arms, ofKind);
  });
  return `${[`${title} Brackets hold 95% intervals.`, ...sections].join("\n\n")}\n`;
}
