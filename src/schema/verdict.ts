/**
 * A keyword that cannot be evaluated gives `UNKNOWN`, and a value passes unless it is `INVALID`. To count such a keyword
 * as met would refuse good values wherever it stands under `not`, `if` or `oneOf`.
 */
export const [INVALID, UNKNOWN, VALID] = [0, 1, 2] as const;
export type Verdict = typeof INVALID | typeof UNKNOWN | typeof VALID;

export const verdictOf = (holds: boolean): Verdict => (holds ? VALID : INVALID);
export const not = (verdict: Verdict) => (VALID - verdict) as Verdict;
export const both = (a: Verdict, b: Verdict): Verdict => (a < b ? a : b);
export const either = (a: Verdict, b: Verdict): Verdict => (a > b ? a : b);

export function every<T>(items: readonly T[], judge: (item: T, index: number) => Verdict): Verdict {
  let verdict: Verdict = VALID;
  for (let index = 0; index < items.length && verdict !== INVALID; index++) {
    verdict = both(verdict, judge(items[index] as T, index));
  }
  return verdict;
}

export const some = <T>(items: readonly T[], judge: (item: T) => Verdict): Verdict =>
  not(every(items, (item) => not(judge(item))));

/** Whether the number of valid verdicts lies between two bounds. */
export function countWithin(verdicts: readonly Verdict[], least: number, most: number): Verdict {
  const surely = verdicts.filter((verdict) => verdict === VALID).length;
  const possibly = verdicts.filter((verdict) => verdict !== INVALID).length;
  if (possibly < least || surely > most) return INVALID;
  return surely >= least && possibly <= most ? VALID : UNKNOWN;
}
