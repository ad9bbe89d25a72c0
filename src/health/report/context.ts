import type { HealthFilter } from "../filter.js";
import type { Naming } from "../naming.js";
import type { Health, ModelHealth } from "../types.js";
import { dateOf } from "./time.js";

export interface ReportContext {
  readonly now: number;
  /** Made from the whole store, so that a filter does not change what a model is called. */
  readonly naming: Naming;
  readonly filter: HealthFilter;
}

/** Says what the figures cover when a filter has changed that. */
export function scopeOf({ tool, mode }: HealthFilter): string | undefined {
  if (tool !== undefined) return `Calls are those to ${tool}. Figures for modes and rules cover every tool.`;
  return mode === undefined ? undefined : `Only models with ${mode}. Counts of calls cover every mode.`;
}

export const periodInWords = ({ since }: Health): string =>
  since === null ? "Since the store began" : `Since ${dateOf(since)}`;

export const THEN_OK_KEY = "Then OK: repaired calls whose tool then succeeded.";

/** Without any, the "Then OK" column is left out. */
export const hasEndings = (models: readonly ModelHealth[]): boolean =>
  models.some(({ afterRepair }) => afterRepair.succeeded + afterRepair.failed > 0);
