import { faultsIn, groupBy } from "../counts.js";
import { modelFacts } from "../report/facts.js";
import { type Fact, isActive, knownFacts, ruledModes, standingOf, trialFacts, VERDICTS } from "../report/rules.js";
import { type Column, faultyTools, MODE_COLUMNS, SHAPE_COLUMNS, TOOL_COLUMNS } from "../report/tables.js";
import type { ModelHealth } from "../types.js";
import { figure, listed } from "../words.js";
import { clip, factLines, indent, narrowed, paint, stacked, type Terminal, tableLines } from "./layout.js";

const BRIEF_LABELS = 9;
const DETAIL_LABELS = 13;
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
  const shapes = model.unrepaired.map(({ bounced, tool, summary, reason }) =>
    [`${figure(bounced)}x`, tool, summary || reason].filter(Boolean).join(" "),
  );
  const alike = groupBy(ruledModes(model).filter(isActive), (mode) =>
    mode.verdict === "unmeasured" ? standingOf(mode, now) : `${standingOf(mode, now)}, ${VERDICTS[mode.verdict]}`,
  );
  const rules = [...alike].map(
    ([standing, ruled], index): Fact => [
      index === 0 ? "rules" : "",
      `${ruled.map(({ mode }) => mode).join(", ")}: ${standing}`,
    ],
  );
  const facts = knownFacts([
    ["modes", topOf(modes, width)],
    ["tools", topOf(tools, width)],
    ["bounces", topOf(shapes, width)],
    ...(rules.length > 0 ? rules : [["rules", "none"] as const]),
  ]);
  return factLines(terminal, facts, BRIEF_LABELS);
}

export function ruleLines(terminal: Terminal, model: ModelHealth, now: number): string[] {
  return ruledModes(model).flatMap((mode) => [
    `${paint(terminal, "cyan", clip(mode.mode, terminal.width))}: ${standingOf(mode, now)}`,
    ...indent(factLines(narrowed(terminal), trialFacts(mode), DETAIL_LABELS - 2)),
  ]);
}

export function modelDetail(terminal: Terminal, model: ModelHealth, now: number, all: boolean): string[] {
  function top<Row>(columns: readonly Column<Row>[], rows: readonly Row[]): string[] {
    const shown = all ? rows : rows.slice(0, TOP_ROWS);
    const rest = rows.length - shown.length;
    const more = rest > 0 ? [paint(terminal, "dim", `and ${figure(rest)} more (--all shows them)`)] : [];
    return [...tableLines(terminal, columns, shown), ...more];
  }
  const rules = ruleLines(terminal, model, now);
  return stacked([
    factLines(terminal, modelFacts(model, now), DETAIL_LABELS),
    rules.length > 0 ? [paint(terminal, "dim", "Rules"), ...rules] : [],
    top(MODE_COLUMNS, model.modes),
    top(TOOL_COLUMNS, faultyTools(model)),
    top(SHAPE_COLUMNS, model.unrepaired),
  ]);
}
