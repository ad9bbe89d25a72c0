import { wilson } from "../../src/teaching/wilson.js";
import { numberFor } from "./digest.js";

/** One job's part of a ratio. Its runs depend on each other, so it is the unit that is resampled. */
export type Part = readonly [numerator: number, denominator: number];

/** A value with its 95% interval. The value is not finite when there is nothing to divide by. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

const RESAMPLES = 2000;

export const total = (parts: readonly Part[]): Part => parts.reduce(([a, b], [x, y]) => [a + x, b + y], [0, 0]);

const drawn = new Map<number, number[][]>();

/** The same draws for every figure: reports repeat exactly, and two arms are resampled in pairs. */
function draws(size: number): number[][] {
  const draw = (round: number) => Array.from({ length: size }, (_, slot) => numberFor(`${round} ${slot}`) % size);
  const rounds = drawn.get(size) ?? Array.from({ length: RESAMPLES }, (_, round) => draw(round));
  drawn.set(size, rounds);
  return rounds;
}

function ratioAt(parts: readonly Part[], indexes: readonly number[]): number {
  const [numerator, denominator] = total(indexes.map((index) => parts[index] as Part));
  return numerator / denominator;
}

function bootstrap(size: number, statistic: (indexes: readonly number[]) => number): Estimate {
  const values = Float64Array.from(
    draws(size)
      .map(statistic)
      .filter((value) => !Number.isNaN(value)),
  ).sort();
  const quantile = (share: number) => values[Math.round(share * (values.length - 1))] ?? Number.NaN;
  return { value: statistic([...Array(size).keys()]), low: quantile(0.025), high: quantile(0.975) };
}

export const ratio = (parts: readonly Part[]): Estimate =>
  bootstrap(parts.length, (indexes) => ratioAt(parts, indexes));

/** Never narrower than Wilson's interval, because a bootstrap of few events is too sure of itself. */
export function share(parts: readonly Part[]): Estimate {
  const { value, low, high } = ratio(parts);
  const [least, most] = wilson(...total(parts));
  return { value, low: Math.min(low, least), high: Math.max(high, most) };
}

/** One arm's ratio less another's, over the same jobs in the same order. */
export function difference(arm: readonly Part[], baseline: readonly Part[]): Estimate {
  return bootstrap(arm.length, (indexes) => ratioAt(arm, indexes) - ratioAt(baseline, indexes));
}

/** One arm's ratio over another's, paired in the same way. */
export function quotient(arm: readonly Part[], baseline: readonly Part[]): Estimate {
  return bootstrap(arm.length, (indexes) => {
    const divisor = ratioAt(baseline, indexes);
    return Number.isFinite(divisor) ? ratioAt(arm, indexes) / divisor : Number.NaN;
  });
}
