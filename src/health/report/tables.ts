import { faultsIn } from "../counts.js";
import { costlyFaultInWords } from "../fault-words.js";
import type { CostlyFaultHealth, ModeHealth, ModelHealth, Outcomes, ToolHealth, UnrepairedShape } from "../types.js";
import { figure, listed, outOf, percent } from "../words.js";
import { successRate } from "./facts.js";
import { isActive } from "./rules.js";
import { ago } from "./time.js";

// The tables that the terminal and the page share. Cells hold names as recorded: each renderer escapes them its own way.

export interface Column<Row> {
  readonly title: string;
  readonly cell: (row: Row) => string;
  readonly numeric?: true;
}

const numeric = <Row>(title: string, cell: Column<Row>["cell"]): Column<Row> => ({ title, cell, numeric: true });
const shareColumn = (title: string, outcome: keyof Outcomes) =>
  numeric<Outcomes>(title, (row) => percent(row[outcome], row.calls));

const CALLS = numeric<Outcomes>("Calls", ({ calls }) => figure(calls));
const FAULTS = [shareColumn("Repaired", "repaired"), shareColumn("Bounced", "bounced")];
const THEN_OK = numeric<Pick<ModelHealth, "afterRepair">>("Then OK", ({ afterRepair }) => successRate(afterRepair));

/** Every column but the model's name. */
export const modelColumns = (now: number): Column<ModelHealth>[] => [
  CALLS,
  shareColumn("Clean", "clean"),
  ...FAULTS,
  THEN_OK,
  numeric("Lessons", ({ lessons }) => figure(lessons.filter(isActive).length)),
  { title: "Last call", cell: ({ lastSeen }) => ago(lastSeen, now) },
];

/** A column in which no row has anything to say is left out. */
export function filledColumns<Row, Kept extends { cell(row: Row): unknown }>(
  columns: readonly Kept[],
  rows: readonly Row[],
): Kept[] {
  return columns.filter(({ cell }) => rows.some((row) => cell(row) !== "-"));
}

export const MODE_COLUMNS: Column<ModeHealth>[] = [
  { title: "Mode", cell: ({ mode }) => mode },
  numeric("Fired", ({ fired }) => figure(fired)),
  numeric("Rate", ({ fired, chances }) => percent(fired, chances)),
  THEN_OK,
  { title: "Rule", cell: ({ rule, ruleDetail }) => (ruleDetail?.waiting ? "waiting" : rule) },
  numeric("Notes", ({ notes }) => (notes.silenced ? "silenced" : notes.sent > 0 ? figure(notes.sent) : "-")),
  numeric("Recurred", ({ notes }) => (notes.chances > 0 ? outOf(notes.recurred, notes.chances) : "-")),
];

export const faultyTools = ({ tools }: ModelHealth): ToolHealth[] => tools.filter((tool) => faultsIn(tool) > 0);

export const TOOL_COLUMNS: Column<ToolHealth>[] = [
  { title: "Tool", cell: ({ tool }) => tool },
  CALLS,
  ...FAULTS,
  THEN_OK,
  { title: "Fields", cell: ({ fields }) => listed([...new Set(fields.map(({ path }) => path))], 3) || "-" },
];

export const FAULT_COLUMNS: Column<CostlyFaultHealth>[] = [
  { title: "Tool", cell: ({ tool }) => tool || "-" },
  {
    title: "Costly fault",
    cell: (fault) => costlyFaultInWords(fault) + (fault.cleared && fault.count > 1 ? " (cleared)" : ""),
  },
  numeric("Times", ({ count }) => figure(count)),
  numeric("Requests", ({ requests }) => figure(requests)),
  numeric("Tokens", ({ tokens }) => (tokens === null ? "-" : figure(tokens))),
];

export const SHAPE_COLUMNS: Column<UnrepairedShape>[] = [
  numeric("Bounces", ({ bounced }) => figure(bounced)),
  { title: "Tool", cell: ({ tool }) => tool || "(unknown)" },
  { title: "Unrepaired shape", cell: ({ summary, reason }) => summary || reason },
];
