import { neutralise } from "../../prompts/neutralise.js";
import { counted, figure, listed, percent, printable } from "../health/words.js";
import type { Outcomes, Shape, Tally } from "./tally.js";

const SHOWN_MODELS = 30;
const SHOWN_SHAPES = 10;
const OUTCOMES = ["clean", "repaired", "bounced"] as const;

const total = ({ clean, repaired, bounced }: Outcomes) => clean + repaired + bounced;
const commonestFirst = (counts: ReadonlyMap<string, number>) => [...counts].sort((a, b) => b[1] - a[1]);

/** Columns of figures are aligned right. The first and the last hold words. */
function table(rows: readonly (readonly string[])[]): string {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const pad = (cell: string, column: number, row: readonly string[]) =>
    column === row.length - 1 ? cell : column === 0 ? cell.padEnd(width(0)) : cell.padStart(width(column));
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

const more = (hidden: number, noun: string) => (hidden > 0 ? `\n... and ${counted(hidden, `more ${noun}`)}` : "");

/** The event log holds no clean calls, so a share of its calls would mislead. */
const share = (tally: Tally, part: number, whole: number) =>
  tally.events > 0 ? figure(part) : `${figure(part)} (${percent(part, whole)})`;

function headline(tally: Tally, all: Outcomes): string {
  const outcomes = OUTCOMES.map((outcome) => `${share(tally, all[outcome], total(all))} ${outcome}`);
  return [
    `Replayed ${counted(total(all), "call")} from ${counted(tally.lines, "line")}: ${outcomes.join(", ")}.`,
    tally.repliesWithoutCalls > 0 && `No call was found in ${counted(tally.repliesWithoutCalls, "text record")}.`,
    tally.events > 0 && "Events are counted as they were logged. The log holds no clean calls, so no rates are shown.",
  ]
    .filter(Boolean)
    .join("\n");
}

function byModel(tally: Tally): string {
  const models = [...tally.models].sort((a, b) => total(b[1]) - total(a[1]));
  const rows = models
    .slice(0, SHOWN_MODELS)
    .map(([model, counts]) => [
      printable(model),
      figure(total(counts)),
      ...OUTCOMES.map((outcome) => share(tally, counts[outcome], total(counts))),
      printable(commonestFirst(counts.modes)[0]?.[0] ?? ""),
    ]);
  return (
    table([["Model", "Calls", "Clean", "Repaired", "Bounced", "Top mode"], ...rows]) +
    more(models.length - SHOWN_MODELS, "model")
  );
}

function byMode(tally: Tally): string {
  const calls = new Map<string, number>();
  const models = new Map<string, Map<string, number>>();
  for (const [model, { modes }] of tally.models) {
    for (const [mode, count] of modes) {
      calls.set(mode, (calls.get(mode) ?? 0) + count);
      models.set(mode, (models.get(mode) ?? new Map<string, number>()).set(printable(model), count));
    }
  }
  const rows = commonestFirst(calls).map(([mode, count]) => {
    const senders = commonestFirst(models.get(mode) ?? new Map()).map(([model]) => model);
    return [printable(mode), figure(count), listed(senders, 1)];
  });
  return rows.length > 0 ? table([["Mode", "Repaired", "Mostly for"], ...rows]) : "";
}

function described({ event: { tool, reason, faults } }: Shape): string {
  const details = faults.map(({ path, kind, expected, received }) => {
    const types = expected && received ? ` (${received} for ${expected})` : "";
    return neutralise(`${kind}${path && ` at ${path}`}${types}`, 100);
  });
  return `${tool === null ? "" : `${neutralise(tool)}: `}${listed(details, 2) || neutralise(reason)}`;
}

function byShape(tally: Tally): string {
  const shapes = tally.rankedShapes();
  if (shapes.length === 0) return "";
  const rows = shapes
    .slice(0, SHOWN_SHAPES)
    .map((shape) => [
      neutralise(shape.event.fingerprint),
      figure(shape.count),
      String(shape.firstLine),
      described(shape),
    ]);
  const ungrouped =
    tally.ungrouped > 0 ? `\n... and ${counted(tally.ungrouped, "bounce")} of shapes past the limit` : "";
  return (
    table([["Fingerprint", "Bounced", "First line", "Fault"], ...rows]) +
    more(shapes.length - SHOWN_SHAPES, "shape") +
    ungrouped
  );
}

/** The report for people: totals, then by model, by mode and by the shape of what still bounces. */
export function summary(
  tally: Tally,
  { learnt, fixturesFile }: { learnt: boolean; fixturesFile: string | undefined },
): string {
  const all = { clean: 0, repaired: 0, bounced: 0 };
  for (const counts of tally.models.values()) for (const outcome of OUTCOMES) all[outcome] += counts[outcome];
  if (total(all) === 0) return `No calls were found in ${counted(tally.lines, "line")}.\n`;
  const closing = [
    fixturesFile !== undefined && `Wrote ${counted(tally.shapes.size, "fixture")} to ${printable(fixturesFile)}.`,
    learnt &&
      total(all) > tally.events &&
      "The calls were counted in the store. To see the rules, run: toolcoach health",
  ];
  const sections = [
    headline(tally, all),
    byModel(tally),
    byMode(tally),
    byShape(tally),
    closing.filter(Boolean).join("\n"),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
