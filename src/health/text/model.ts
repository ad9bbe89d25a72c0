import { faultsIn, groupBy } from "../counts.js";
import { costlyFaultInWords } from "../fault-words.js";
import { modelFacts } from "../report/facts.js";
import { type Fact, isActive, knownFacts, lessonFacts, lessonsInOrder, standingOf, VERDICTS } from "../report/rules.js";
import {
  type Column,
  FAULT_COLUMNS,
  faultyTools,
  MODE_COLUMNS,
  SHAPE_COLUMNS,
  TOOL_COLUMNS,
} from "../report/tables.js";
import type { ModelHealth } from "../types.js";
import { figure, listed } from "../words.js";
import { clip, factLines, indent, narrowed, paint, quoted, stacked, type Terminal, tableLines } from "./layout.js";

const BRIEF_LABELS = 9;
const DETAIL_LABELS = 15;
const LESSON_LABELS = 10;
const TOP_ROWS = 8;

/** As many of the first three as fit on one line. */
function topOf(items: readonly string[], width: number): string {
  const choices = [3, 2].map((limit) => listed(items, limit));
  return choices.find((text) => text.length <= width) ?? clip(listed(items, 1), width);
}

/** A few lines about one model among several. */
export function modelBrief(terminal: Terminal, model: ModelHealth, now: number): string[] {
  const width = terminal.width - BRIEF_LABELS;
  const modes = model.modes.filter(({ fired }) => fired > 0).map(({ mode, fired }) => `${mode} ${figure(fired)}`);
  const tools = faultyTools(model).map((tool) => `${tool.tool} ${figure(faultsIn(tool))}/${figure(tool.calls)}`);
  const costs = model.faults.map((fault) =>
    [`${figure(fault.count)}x`, fault.tool, costlyFaultInWords(fault)].filter(Boolean).join(" "),
  );
  const alike = groupBy(model.lessons.filter(isActive), (lesson) =>
    lesson.verdict === "unmeasured"
      ? standingOf(lesson, now)
      : `${standingOf(lesson, now)}, ${VERDICTS[lesson.verdict]}`,
  );
  const lessons = [...alike].map(
    ([standing, same], index): Fact => [
      index === 0 ? "lessons" : "",
      `${same.map(({ subject }) => subject).join(", ")}: ${standing}`,
    ],
  );
  const facts = knownFacts([
    ["modes", topOf(modes, width)],
    ["tools", topOf(tools, width)],
    ["costly", topOf(costs, width)],
    ...(lessons.length > 0 ? lessons : [["lessons", "none"] as const]),
  ]);
  return factLines(terminal, facts, BRIEF_LABELS);
}

export function lessonLines(terminal: Terminal, model: ModelHealth, now: number): string[] {
  const inner = narrowed(terminal);
  return lessonsInOrder(model).flatMap((lesson) => [
    `${paint(terminal, "cyan", clip(lesson.subject, terminal.width))}: ${standingOf(lesson, now)}`,
    ...indent(lesson.text ? quoted(inner, lesson.text) : []),
    ...indent(factLines(inner, lessonFacts(lesson), LESSON_LABELS)),
  ]);
}

export function modelDetail(terminal: Terminal, model: ModelHealth, now: number, all: boolean): string[] {
  function top<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string[] {
    const shown = all ? rows : rows.slice(0, TOP_ROWS);
    const rest = rows.length - shown.length;
    const more = rest > 0 ? [paint(terminal, "dim", `and ${figure(rest)} more (--all shows them)`)] : [];
    return [...tableLines(terminal, columns, shown), ...more];
  }
  const lessons = lessonLines(terminal, model, now);
  return stacked([
    factLines(terminal, modelFacts(model, now), DETAIL_LABELS),
    top(FAULT_COLUMNS, model.faults),
    lessons.length > 0 ? [paint(terminal, "dim", "Lessons"), ...lessons] : [],
    top(MODE_COLUMNS, model.modes),
    top(TOOL_COLUMNS, faultyTools(model)),
    all || model.faults.length === 0 ? top(SHAPE_COLUMNS, model.unrepaired) : [],
  ]);
}
