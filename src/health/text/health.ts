import { faultsIn, groupBy } from "../counts.js";
import { mostFaultsFirst } from "../filter.js";
import { hasEndings, periodInWords, type ReportContext, scopeOf, THEN_OK_KEY } from "../report/context.js";
import { overallOf } from "../report/facts.js";
import { modelColumns } from "../report/tables.js";
import type { Finding, Health, ModelHealth } from "../types.js";
import { counted, figure, listed, percent } from "../words.js";
import { clip, indent, narrowed, paint, stacked, type Terminal, tableLines, verbatim, wrap } from "./layout.js";
import { modelBrief, modelDetail } from "./model.js";

// Without `all`, the report's length does not grow with the store.
const TABLE_ROWS = 12;
const BRIEFS_OF_MANY = 3;
const FINDINGS = 4;
const IDLE_MODES = 3;

export interface TextContext extends ReportContext {
  readonly terminal: Terminal;
  /** Leave nothing out, and show every model in detail. */
  readonly all: boolean;
}

function headline(health: Health, { terminal, filter }: TextContext): string[] {
  const { models } = health;
  const { calls, clean, repaired, bounced, roundTripsSaved } = overallOf(models);
  const rates = `${percent(clean, calls)} clean, ${percent(repaired, calls)} repaired, ${percent(bounced, calls)} bounced`;
  const traffic = `${periodInWords(health)}: ${counted(models.length, "model")}, ${counted(calls, "call")}`;
  const line = calls > 0 ? `${traffic}. ${rates}. ${counted(roundTripsSaved, "round trip")} saved.` : `${traffic}.`;
  const scope = scopeOf(filter);
  return [
    ...wrap(line, terminal.width).map((part) => paint(terminal, "bold", part)),
    ...(scope ? wrap(scope, terminal.width) : []),
  ];
}

function modelTable(models: readonly ModelHealth[], { terminal, naming, now, all }: TextContext): string[] {
  const shown = all ? models : models.slice(0, TABLE_ROWS);
  const rest = models.length - shown.length;
  return [
    ...tableLines(terminal, [{ title: "Model", cell: naming.label }, ...modelColumns(now)], shown),
    ...(rest > 0 ? [paint(terminal, "dim", `and ${counted(rest, "more model")}, with no more faults than these`)] : []),
    ...(hasEndings(shown) ? [paint(terminal, "dim", THEN_OK_KEY)] : []),
  ];
}

/** The first of each kind comes before the second of any, so that one common kind cannot crowd out the rest. */
function mostVaried(findings: readonly Finding[]): Finding[] {
  const kinds = [...groupBy(findings, ({ kind }) => kind).values()];
  const ranked = kinds.flatMap((ofKind) => ofKind.map((finding, rank) => ({ finding, rank })));
  const chosen = new Set(
    ranked
      .sort((a, b) => a.rank - b.rank)
      .slice(0, FINDINGS)
      .map(({ finding }) => finding),
  );
  return findings.filter((finding) => chosen.has(finding));
}

function findingLines(terminal: Terminal, { severity, message, advice, command, config }: Finding): string[] {
  const mark = severity === "problem" ? paint(terminal, "red", "!") : paint(terminal, "yellow", "-");
  const { width } = narrowed(terminal);
  const [first, ...rest] = [
    ...wrap(message, width),
    ...wrap(advice, width).map((line) => paint(terminal, "dim", line)),
  ];
  const remedy = [...(command ? [`$ ${command}`] : []), ...(config ? verbatim(config) : [])];
  return [`${mark} ${first}`, ...indent([...rest, ...remedy.map((line) => paint(terminal, "cyan", line))])];
}

function toDo({ findings }: Health, { terminal, all }: TextContext): string[] {
  if (findings.length === 0) return ["Nothing needs your attention."];
  const shown = all ? findings : mostVaried(findings);
  const count = shown.length < findings.length ? ` (${shown.length} of ${figure(findings.length)})` : "";
  return [
    paint(terminal, "bold", `What to do${count}`),
    ...shown.flatMap((finding) => findingLines(terminal, finding)),
  ];
}

function modelSections(models: readonly ModelHealth[], { terminal, naming, now, all }: TextContext): string[][] {
  const inner = narrowed(terminal);
  const titled = (model: ModelHealth, lines: string[]) => [
    paint(terminal, "bold", clip(naming.label(model), terminal.width)),
    ...indent(lines),
  ];
  if (all || models.length === 1) return models.map((model) => titled(model, modelDetail(inner, model, now, all)));
  const briefed = models.length > TABLE_ROWS ? models.slice(0, BRIEFS_OF_MANY) : models;
  const withNews = briefed.filter((model) => faultsIn(model) > 0 || model.lessons.length + model.faults.length > 0);
  const briefs = withNews.flatMap((model) => titled(model, modelBrief(inner, model, now)));
  return briefs.length > 0
    ? [[paint(terminal, "dim", "The top of each list. Tools show faulty calls/all calls."), ...briefs]]
    : [];
}

function footer({ idleModes, models }: Health, { terminal, all }: TextContext): string[] {
  const idle = `Modes that never fired: ${listed(idleModes, all ? idleModes.length : IDLE_MODES)}.`;
  const hints = `${models.length > 1 ? "--model NAME shows one model in detail, " : ""}--since DAYS looks further back, --all shows everything, --html FILE draws trends.`;
  return [idleModes.length > 0 && idle, !all && hints]
    .flatMap((line) => (line ? wrap(line, terminal.width) : []))
    .map((line) => paint(terminal, "dim", line));
}

export function healthText(health: Health, context: TextContext): string {
  const models = mostFaultsFirst(health.models);
  return stacked([
    headline(health, context),
    modelTable(models, context),
    toDo(health, context),
    ...modelSections(models, context),
    footer(health, context),
  ]).join("\n");
}
