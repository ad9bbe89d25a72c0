import { groupBy, totalOf } from "../counts.js";
import { mostFaultsFirst } from "../filter.js";
import { hasEndings, periodInWords, type ReportContext, scopeOf, THEN_OK_KEY } from "../report/context.js";
import { overallOf } from "../report/facts.js";
import { modelColumns } from "../report/tables.js";
import type { DayHealth, Finding, Health, ModelHealth } from "../types.js";
import { counted, figure, percent } from "../words.js";
import { dailyChart, faultBars, periodOf, sparkline } from "./charts.js";
import { html, type Markup } from "./markup.js";
import { modelSection } from "./model.js";
import { folded, LEGEND, lines, type MarkupColumn, table } from "./parts.js";
import { STYLE } from "./style.js";

const TOP_FINDINGS = 6;
const TOP_MODELS = 25;
const OPEN_MODELS = 3;

function tiles(models: readonly ModelHealth[]): Markup {
  const { calls, clean, repaired, bounced, roundTripsSaved, activeLessons } = overallOf(models);
  const figures = [
    ["calls", figure(calls)],
    ["clean", percent(clean, calls)],
    ["repaired", percent(repaired, calls)],
    ["bounced", percent(bounced, calls)],
    ["round trips saved", figure(roundTripsSaved)],
    ["active lessons", figure(activeLessons)],
  ];
  return html`<div class="tiles">${figures.map(([label, value]) => html`<div class="card"><b>${value}</b>${label}</div>`)}</div>`;
}

function findingList(findings: readonly Finding[]): Markup {
  const items = findings.map(
    ({ severity, message, advice, command, config }) =>
      html`<li class="${severity}">${severity === "problem" && html`<span class="tag harms">problem</span> `}${message}<br><span class="quiet">${advice}</span>${command && html`<br><code>${command}</code>`}${config && html`<pre>${lines(config)}</pre>`}</li>\n`,
  );
  return html`<ul class="findings">${items}</ul>`;
}

function daysOfAll(models: readonly ModelHealth[]): DayHealth[] {
  const days = models.flatMap((model) => model.days);
  return [...groupBy(days, ({ day }) => String(day)).values()].map((same) => ({ day: same[0].day, ...totalOf(same) }));
}

function report({ models: unsorted, findings, idleModes }: Health, { naming, now }: ReportContext): Markup {
  const models = mostFaultsFirst(unsorted);
  const days = daysOfAll(models);
  const period = periodOf(
    days.map(({ day }) => day),
    now,
  );
  const ranks = new Map(models.map((model, rank) => [model, rank]));
  const idOf = (model: ModelHealth) => `model-${ranks.get(model)}`;
  const columns: MarkupColumn<ModelHealth>[] = [
    { title: "Model", cell: (model) => html`<a href="#${idOf(model)}">${naming.label(model)}</a>` },
    ...modelColumns(now),
    {
      title: "Trend (own scale)",
      cell: (model) => (model.days.length > 1 ? sparkline(faultBars(model.days), period) : "-"),
    },
  ];
  const section = (model: ModelHealth) => {
    const open = (ranks.get(model) ?? 0) < OPEN_MODELS;
    return modelSection(model, { id: idOf(model), label: naming.label(model), open }, period, now);
  };
  return html`${tiles(models)}
<section class="card"><h2>What to do</h2>
${findings.length > 0 ? folded(findings, TOP_FINDINGS, findingList) : html`<p>Nothing needs your attention.</p>`}</section>
${models.length > 1 && html`<section class="card"><h2>Faults by day, all models ${LEGEND}</h2>${dailyChart("Faults by day, all models", faultBars(days), period, 120)}</section>`}
<section class="card"><h2>Models</h2>${folded(models, TOP_MODELS, (some) => table(columns, some))}${hasEndings(models) && html`<p class="quiet">${THEN_OK_KEY}</p>`}</section>
${folded(models, TOP_MODELS, (some) => html`${some.map(section)}`)}
${idleModes.length > 0 && html`<section class="card"><h2>Modes that never fired</h2><p class="quiet">${idleModes.join(", ")}</p></section>`}`;
}

/** One page with no script and nothing to fetch. */
export function healthPage(health: Health, context: ReportContext): string {
  const written = new Date(context.now).toISOString().slice(0, 16).replace("T", " ");
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>toolcoach health</title>
<style>${STYLE}</style>
</head>
<body><main>
<header><h1>toolcoach health</h1><p class="quiet">${periodInWords(health)}: ${counted(health.models.length, "model")}, as of ${written} UTC. ${scopeOf(context.filter)}</p></header>
${health.models.length > 0 ? report(health, context) : html`<p class="card">No calls have been recorded yet.</p>`}
</main></body>
</html>
`.source;
}
