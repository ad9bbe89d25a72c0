import { DAY_MS, dayOf } from "../../../store/index.js";
import type { Trial } from "../../teaching/index.js";
import { sumOf } from "../counts.js";
import { dateOf } from "../report/time.js";
import type { DayHealth } from "../types.js";
import { counted, figure, percent } from "../words.js";
import { html, type Markup } from "./markup.js";

// Horizontal positions are percentages, so a chart fills any width and its labels keep their size.

const LEAST_DAYS = 14;
const MOST_DAYS = 90;
const TOP = 22;
const FULL_SCALES = [0.01, 0.02, 0.04, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1];

/** Whole UTC days, from `first` up to but not including `end`. */
export interface Period {
  readonly first: number;
  readonly end: number;
}

export function periodOf(times: readonly number[], now: number): Period {
  const end = (dayOf(now) + 1) * DAY_MS;
  const earliest = times.reduce((least, time) => Math.min(least, time), end - LEAST_DAYS * DAY_MS);
  return { first: Math.max(dayOf(earliest) * DAY_MS, end - MOST_DAYS * DAY_MS), end };
}

export interface Bar {
  readonly day: number;
  readonly tip: string;
  /** Stacked from the bottom. `kind` is a class name. */
  readonly parts: readonly { readonly kind: string; readonly share: number }[];
}

export function faultBars(days: readonly DayHealth[]): Bar[] {
  return days
    .filter(({ calls }) => calls > 0)
    .map(({ day, calls, repaired, bounced }) => ({
      day,
      tip: `${counted(calls, "call")}, ${percent(repaired, calls)} repaired, ${percent(bounced, calls)} bounced`,
      parts: [
        { kind: "bounced", share: bounced / calls },
        { kind: "repaired", share: repaired / calls },
      ],
    }));
}

const within = ({ first, end }: Period, time: number) => time >= first && time < end;
const xOf = ({ first, end }: Period, time: number) => (100 * (time - first)) / (end - first);

function plot(allBars: readonly Bar[], period: Period, floor: number, height: number) {
  const bars = allBars.filter(({ day }) => within(period, day));
  const tallest = Math.max(0, ...bars.map(({ parts }) => sumOf(parts, ({ share }) => share)));
  const scale = FULL_SCALES.find((full) => full >= tallest) ?? 1;
  const slot = xOf(period, period.first + DAY_MS);
  const shapes = bars.map(({ day, tip, parts }) => {
    const place = html`x="${xOf(period, day) + slot * 0.12}%" width="${slot * 0.76}%"`;
    let y = floor;
    const stack = parts.map(({ kind, share }) => {
      const size = (share / scale) * height;
      y -= size;
      return share > 0 && html`<rect class="${kind}" ${place} y="${y}" height="${size}"/>`;
    });
    // The foot tells a day of clean calls from a day with none.
    return html`<g><title>${dateOf(day)}: ${tip}</title><rect class="foot" ${place} y="${floor}" height="2"/>${stack}</g>`;
  });
  return { shapes, scale };
}

/** Each of `marks` is a time, drawn as a numbered line. */
export function dailyChart(
  title: string,
  bars: readonly Bar[],
  period: Period,
  height: number,
  marks: readonly number[] = [],
) {
  const floor = TOP + height;
  const { shapes, scale } = plot(bars, period, floor, height);
  const grid = [0, 0.5, 1].map((level) => {
    const y = floor - level * height;
    return html`<line class="grid" x2="100%" y1="${y}" y2="${y}"/><text x="-6" y="${y + 4}" text-anchor="end">${100 * scale * level}%</text>`;
  });
  const pins = marks.map((at, index) => {
    const x = xOf(period, at);
    return (
      within(period, at) &&
      html`<g class="pin"><line x1="${x}%" x2="${x}%" y1="16" y2="${floor}"/><circle cx="${x}%" cy="9" r="8"/><text x="${x}%" y="13" text-anchor="middle">${figure(index + 1)}</text></g>`
    );
  });
  const dates = html`<text y="${floor + 17}">${dateOf(period.first)}</text><text x="100%" y="${floor + 17}" text-anchor="end">${dateOf(period.end - 1)}</text>`;
  return html`<div class="chart"><svg role="img" aria-label="${title}" height="${floor + 22}">${grid}${shapes}${pins}${dates}</svg></div>`;
}

export function sparkline(bars: readonly Bar[], period: Period): Markup {
  return html`<svg class="spark" role="img" aria-label="Faults by day" height="22">${plot(bars, period, 20, 20).shapes}</svg>`;
}

const RATIO_TICKS = [0.1, 0.3, 1, 3, 10];

/** The ratio of the two arms with its interval, on a log scale on which 1 is the middle. */
export function intervalChart({ ratio, interval }: Trial): Markup | undefined {
  if (ratio === null || !interval) return undefined;
  const x = (value: number) => Math.min(100, Math.max(0, 50 + 40 * Math.log10(value)));
  const [low, high] = interval;
  const ticks = RATIO_TICKS.map((tick) => html`<text x="${x(tick)}%" y="48" text-anchor="middle">${tick}×</text>`);
  return html`<svg class="interval" role="img" aria-label="The ratio of fault rates, with its interval" height="52">
<text y="10">fewer faults</text><text x="100%" y="10" text-anchor="end">more faults</text>
<line class="grid" x2="100%" y1="24" y2="24"/><line class="even" x1="50%" x2="50%" y1="10" y2="36"/>
<line class="range" x1="${x(low)}%" x2="${x(high ?? Number.POSITIVE_INFINITY)}%" y1="24" y2="24"/>
<circle cx="${x(ratio)}%" cy="24" r="5"/>${ticks}</svg>`;
}
