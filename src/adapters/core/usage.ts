import { isRecord } from "../../../registry/index.js";

/** Adds two usage reports of the same shape, number by number, so that further requests are paid for in the open. */
export function sumUsage<T>(earlier: T | undefined, later: T): T {
  if (typeof earlier === "number" && typeof later === "number") return (earlier + later) as T;
  if (!isRecord(earlier) || !isRecord(later)) return later ?? (earlier as T);
  const sums = Object.entries(later).map(([key, value]) => [
    key,
    sumUsage(Object.hasOwn(earlier, key) ? earlier[key] : undefined, value),
  ]);
  return { ...earlier, ...Object.fromEntries(sums) };
}
