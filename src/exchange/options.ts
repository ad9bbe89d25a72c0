export const RETRY_ENDINGS = ["explain", "host"] as const;

export interface ExchangeOptions {
  /** Further requests that one turn may make for a call that cannot run, or that never arrived. Default 2. */
  readonly retries?: number | undefined;
  /**
   * What the host gets of a call that still cannot run: text that names it ("explain"), or the call as the model wrote
   * it ("host"). Default: "explain", except for an agent that is known to check its own calls.
   */
  readonly whenRetriesEnd?: (typeof RETRY_ENDINGS)[number] | undefined;
}

export const DEFAULT_RETRIES = 2;
export const MAX_RETRIES = 10;

/** Throws on a developer's mistake, so that an adapter can do so before its first request. */
export function checkOptions({ retries = DEFAULT_RETRIES, whenRetriesEnd = "explain" }: ExchangeOptions): void {
  if (!Number.isInteger(retries) || retries < 0 || retries > MAX_RETRIES) {
    throw new RangeError(`retries must be a whole number from 0 to ${MAX_RETRIES}, not ${retries}.`);
  }
  if (!RETRY_ENDINGS.includes(whenRetriesEnd)) {
    throw new RangeError(`whenRetriesEnd must be "explain" or "host", not ${whenRetriesEnd}.`);
  }
}
