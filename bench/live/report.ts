import { ARMS, type Arm } from "./arms.js";
import { difference, type Estimate, type Part, ratio, share, total } from "./estimate.js";
import type { Measured, Results } from "./evaluate.js";
import type { Score } from "./play.js";
import type { Outcome, Recovery } from "./recovery.js";

interface Figure {
  readonly label: string;
  readonly of: (score: Score) => Part;
}

const VALID: Figure = { label: "First-try valid calls", of: ({ valid, calls }) => [valid, calls] };
const RIGHT: Figure = { label: "Calls right by the truth", of: ({ right, wanted }) => [right, wanted] };
const SHARES: readonly Figure[] = [
  VALID,
  RIGHT,
  { label: "Tasks solved", of: ({ solved }) => [Number(solved), 1] },
  { label: "First replies with no call", of: ({ calls }) => [Number(calls === 0), 1] },
  { label: "Tasks begun after a note", of: ({ sawNote }) => [Number(sawNote), 1] },
];
const COSTS: readonly (Figure & { readonly digits: number })[] = [
  { label: "Requests per solved task", digits: 2, of: ({ requests, solved }) => [requests, Number(solved)] },
  { label: "Tokens per solved task", digits: 0, of: ({ tokens, solved }) => [tokens, Number(solved)] },
];
const COMPARISONS = [
  ["repair", "bare"],
  ["notes", "repair"],
  ["rules", "notes"],
  ["rules", "bare"],
] as const;

function written({ value, low, high }: Estimate, write: (value: number) => string): string {
  if (!Number.isFinite(value)) return "no data";
  return `${write(value)} (${write(low)} to ${Number.isFinite(high) ? write(high) : "unbounded"})`;
}

const percent = (value: number) => `${(100 * value).toFixed(0)}%`;
const points = (value: number) => `${value > 0 ? "+" : ""}${(100 * value).toFixed(1)}`;
const shareCell = (parts: readonly Part[]) => `${total(parts).join("/")}, ${written(share(parts), percent)}`;

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

function armTables(measured: readonly Measured[]): string[] {
  const parts = (arm: Arm, { of }: Figure) => measured.map(({ scores }) => total(scores[arm].map(of)));
  const shares = SHARES.map((figure) => [figure.label, ...ARMS.map((arm) => shareCell(parts(arm, figure)))]);
  const costs = COSTS.map((figure) => [
    figure.label,
    ...ARMS.map((arm) => written(ratio(parts(arm, figure)), (value) => value.toFixed(figure.digits))),
  ]);
  const changes = COMPARISONS.map(([arm, baseline]) => [
    `${arm} against ${baseline}`,
    ...[VALID, RIGHT].map((figure) => written(difference(parts(arm, figure), parts(baseline, figure)), points)),
  ]);
  return [table(["", ...ARMS], [...shares, ...costs]), table(["Change in points", VALID.label, RIGHT.label], changes)];
}

function recoveryTable(measured: readonly Measured[]): string {
  const parts = (kind: keyof Recovery, outcome: keyof Outcome) =>
    measured.map(({ recoveries }) => total(recoveries.map((recovery) => [Number(recovery[kind][outcome]), 1])));
  const outcomes = ["valid", "right"] as const;
  const cells = (kind: keyof Recovery) => outcomes.map((outcome) => shareCell(parts(kind, outcome)));
  const change = (outcome: keyof Outcome) => difference(parts("afterBounce", outcome), parts("afterRawError", outcome));
  const rows = [
    ["toolcoach's bounce", ...cells("afterBounce")],
    ["The validator's error", ...cells("afterRawError")],
    ["Difference in points", ...outcomes.map((outcome) => written(change(outcome), points))],
  ];
  return table(["After", "Next reply valid", "Next reply valid and right"], rows);
}

/** Markdown, with 95% intervals in brackets. */
export function report(title: string, { learntFrom, modes, measured }: Results): string {
  const tasks = measured.flatMap(({ scores }) => scores.bare).length;
  const learnt = modes.map(({ mode, fired, rule }) => `${mode} ${fired}${rule === "active" ? " (rule)" : ""}`);
  const sections = [
    title,
    `Faults recognised in ${learntFrom} learning conversations: ${learnt.join(", ") || "none"}.`,
    `Measured on ${measured.length} conversations, ${tasks} tasks in each arm. Brackets hold 95% intervals.`,
    ...(measured.length > 0 ? [...armTables(measured), recoveryTable(measured)] : []),
  ];
  return `${sections.join("\n\n")}\n`;
}
