import { type Interval, wilson } from "./wilson.js";

type Share = readonly [hits: number, trials: number];

/** The chance that an interval made with `sequentialZ` ever misses the truth is at most one minus this. */
export const SEQUENTIAL_CONFIDENCE = 0.995;
/** The boundary is tightest at some ten times this many events. */
const PRIOR_EVENTS = 20;

/** Robbins' normal-mixture boundary: the `z` after so many events that keeps an interval valid at every look. */
export function sequentialZ(events: number, confidence = SEQUENTIAL_CONFIDENCE): number {
  const growth = (events + PRIOR_EVENTS) / PRIOR_EVENTS;
  const spread = (events + PRIOR_EVENTS) / Math.max(1, events);
  return Math.sqrt(spread * Math.log(growth / (1 - confidence) ** 2));
}

/** Of the first rate over the second. Given all hits, the first's are binomial, so it works when one side has none. */
export function ratioInterval([hits, trials]: Share, [otherHits, otherTrials]: Share, z: number): Interval {
  if (trials === 0 || otherTrials === 0) return [0, Number.POSITIVE_INFINITY];
  const [low, high] = wilson(hits, hits + otherHits, z);
  const toRatio = (share: number) => (share / (1 - share)) * (otherTrials / trials);
  return [toRatio(low), toRatio(high)];
}

function estimateOf([hits, trials]: Share, z: number) {
  const share = Math.min(1, hits / Math.max(1, trials));
  const [low, high] = wilson(hits, trials, z);
  return { share, below: share - low, above: high - share };
}

/** Of the first share minus the second, by Newcombe's method. */
export function differenceInterval(first: Share, second: Share, z: number): Interval {
  const [a, b] = [estimateOf(first, z), estimateOf(second, z)];
  const difference = a.share - b.share;
  return [difference - Math.hypot(a.below, b.above), difference + Math.hypot(a.above, b.below)];
}
