export type Interval = readonly [low: number, high: number];

/** The Wilson score interval of a share: 95% unless another `z` is given. With no trials, it is everything. */
export function wilson(hits: number, trials: number, z = 1.96): Interval {
  if (trials <= 0) return [0, 1];
  const share = Math.min(1, hits / trials);
  const spread = (z * z) / trials;
  const centre = (share + spread / 2) / (1 + spread);
  const margin = Math.sqrt(spread * share * (1 - share) + (spread * spread) / 4) / (1 + spread);
  return [share === 0 ? 0 : centre - margin, share === 1 ? 1 : centre + margin];
}
