import { type Profile, profileId } from "../../store/index.js";
import { type LessonCatalogue, lessonsOf } from "../teaching/index.js";
import { heaviestFirst } from "./counts.js";
import { findingsOf } from "./findings/index.js";
import { modelHealth } from "./model.js";
import { inPeriod, recentSince } from "./period.js";
import type { Health, ModelHealth } from "./types.js";

// The main entry loads this file, so the renderers in text/ and html/ stay out of it.

export type { Finding, Health, ModelHealth } from "./types.js";

export interface HealthContext {
  readonly now: number;
  readonly lessonCatalogue: LessonCatalogue;
  /** The name of every mode in the catalogue. */
  readonly modes: Iterable<string>;
  /** The start of a UTC day. Without it, counts are totals since the store began, and findings cover recent days. */
  readonly since?: number | undefined;
}

const busiestFirst = (models: ModelHealth[]) => heaviestFirst(models, ({ calls }) => calls, profileId);

/** What `coach.health()` and `toolcoach health --json` give. Pure, and linear in the profiles' rows. */
export function buildHealth(
  profiles: readonly Profile[],
  { now, lessonCatalogue, modes, since }: HealthContext,
): Health {
  const start = since ?? recentSince(now);
  const both = profiles.map((whole) => {
    const lessons = lessonsOf(whole, lessonCatalogue, now);
    const over = (period: Profile) => modelHealth({ whole, period }, lessons);
    // Daily counts do not reach back to the beginning.
    return { whole: over(whole), recent: over(start > 0 ? inPeriod(whole, start) : whole) };
  });
  const whole = busiestFirst(both.map((each) => each.whole));
  const recent = busiestFirst(both.map((each) => each.recent));
  const firedModes = new Set(whole.flatMap((model) => model.modes.flatMap(({ mode, fired }) => (fired ? [mode] : []))));
  return {
    version: 1,
    since: since || null,
    models: since === undefined ? whole : recent,
    findings: findingsOf(recent, whole, start, now),
    idleModes: [...modes].filter((mode) => !firedModes.has(mode)),
  };
}
