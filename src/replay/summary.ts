import { faultsInWords } from "../health/fault-words.js";
import type { Column } from "../health/report/tables.js";
import { stacked, type Terminal, tableLines, wrap } from "../health/text/layout.js";
import { counted, figure, listed, percent } from "../health/words.js";
import type { ModelTally, Outcomes, Shape, Tally } from "./tally.js";

export interface SummaryContext {
  readonly terminal: Terminal;
  readonly learnt: boolean;
  readonly fixturesFile: string | undefined;
}

const SHOWN_MODELS = 30;
const SHOWN_SHAPES = 10;
const OUTCOMES = ["clean", "repaired", "bounced"] as const;
const TITLES = { clean: "Clean", repaired: "Repaired", bounced: "Bounced" };

const total = ({ clean, repaired, bounced }: Outcomes) => clean + repaired + bounced;
const commonestFirst = (counts: Iterable<[string, number]>) => [...counts].sort((a, b) => b[1] - a[1]);
const more = (hidden: number, noun: string) => (hidden > 0 ? [`... and ${counted(hidden, noun)}`] : []);

function headline(tally: Tally, all: Outcomes): string[] {
  const rate = (part: number) => (tally.events > 0 ? "" : ` (${percent(part, total(all))})`);
  const outcomes = OUTCOMES.map((outcome) => `${figure(all[outcome])}${rate(all[outcome])} ${outcome}`);
  return [
    `Replayed ${counted(total(all), "call")} from ${counted(tally.lines, "line")}: ${outcomes.join(", ")}.`,
    tally.repliesWithoutCalls > 0 ? `No call was found in ${counted(tally.repliesWithoutCalls, "text record")}.` : "",
    tally.events > 0
      ? "Events are counted as they were logged. The log holds no clean calls, so no rates are shown."
      : "",
  ].filter(Boolean);
}

function byModel(tally: Tally, terminal: Terminal): string[] {
  const share = (part: number, whole: number) => (tally.events > 0 ? figure(part) : percent(part, whole));
  const columns: Column<[string, ModelTally]>[] = [
    { title: "Model", cell: ([model]) => model },
    { title: "Calls", cell: ([, counts]) => figure(total(counts)), numeric: true },
    ...OUTCOMES.map((outcome) => ({
      title: TITLES[outcome],
      cell: ([, counts]: [string, ModelTally]) => share(counts[outcome], total(counts)),
      numeric: true as const,
    })),
    { title: "Top mode", cell: ([, { modes }]) => commonestFirst(modes)[0]?.[0] ?? "" },
  ];
  const models = [...tally.models].sort((a, b) => total(b[1]) - total(a[1]));
  return [
    ...tableLines(terminal, columns, models.slice(0, SHOWN_MODELS)),
    ...more(models.length - SHOWN_MODELS, "more model"),
  ];
}

function byMode(tally: Tally, terminal: Terminal): string[] {
  const calls = new Map<string, number>();
  for (const { modes } of tally.models.values()) {
    for (const [mode, count] of modes) calls.set(mode, (calls.get(mode) ?? 0) + count);
  }
  const sendersOf = (mode: string) =>
    commonestFirst([...tally.models].map(([model, { modes }]) => [model, modes.get(mode) ?? 0]))
      .filter(([, count]) => count > 0)
      .map(([model]) => model);
  const columns: Column<[string, number]>[] = [
    { title: "Mode", cell: ([mode]) => mode },
    { title: "Repaired", cell: ([, count]) => figure(count), numeric: true },
    { title: "Mostly for", cell: ([mode]) => listed(sendersOf(mode), 1) },
  ];
  return tableLines(terminal, columns, commonestFirst(calls));
}

const described = ({ event: { tool, reason, faults } }: Shape) =>
  `${tool === null ? "" : `${tool} `}${faultsInWords(faults) || reason}`;

function byShape(tally: Tally, terminal: Terminal): string[] {
  const columns: Column<Shape>[] = [
    { title: "Fingerprint", cell: ({ event }) => event.fingerprint },
    { title: "Bounced", cell: ({ count }) => figure(count), numeric: true },
    { title: "First line", cell: ({ firstLine }) => String(firstLine), numeric: true },
    { title: "Fault", cell: described },
  ];
  const shapes = tally.rankedShapes();
  return [
    ...tableLines(terminal, columns, shapes.slice(0, SHOWN_SHAPES)),
    ...more(shapes.length - SHOWN_SHAPES, "more shape"),
    ...more(tally.ungrouped, "ungrouped bounce"),
  ];
}

/** The report for people. Names reach it only through `tableLines` and `wrap`, which neutralise them. */
export function summary(tally: Tally, { terminal, learnt, fixturesFile }: SummaryContext): string {
  const all = { clean: 0, repaired: 0, bounced: 0 };
  for (const counts of tally.models.values()) for (const outcome of OUTCOMES) all[outcome] += counts[outcome];
  if (total(all) === 0) return `No calls were found in ${counted(tally.lines, "line")}.\n`;
  const closing = [
    fixturesFile === undefined ? "" : `Wrote ${counted(tally.shapes.size, "fixture")} to ${fixturesFile}.`,
    learnt && total(all) > tally.events
      ? "The calls were counted in the store. See the rules with toolcoach health."
      : "",
  ].flatMap((sentence) => (sentence ? wrap(sentence, terminal.width) : []));
  const tables = [byModel, byMode, byShape].map((section) => section(tally, terminal));
  return `${stacked([headline(tally, all), ...tables, closing]).join("\n")}\n`;
}
