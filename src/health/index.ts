import { type Profile, profileId } from "../../store/index.js";
import type { LessonCatalogue } from "../teaching/index.js";
import { heaviestFirst } from "./counts.js";
import { findingsOf } from "./findings/index.js";
import { modelHealth } from "./model.js";
import type { Health } from "./types.js";

// The main entry loads this file, so the renderers in text/ and html/ stay out of it.

export type { Finding, Health, ModelHealth } from "./types.js";

export interface HealthContext {
  readonly now: number;
  readonly lessonCatalogue: LessonCatalogue;
  /** The name of every mode in the catalogue. */
  readonly modes: Iterable<string>;
}

/** What `coach.health()` and `toolcoach health --json` give. Pure, and linear in the profiles' rows. */
export function buildHealth(profiles: readonly Profile[], { now, lessonCatalogue, modes }: HealthContext): Health {
  const models = heaviestFirst(
    profiles.map((profile) => modelHealth(profile, lessonCatalogue, now)),
    ({ calls }) => calls,
    profileId,
  );
  const firedModes = new Set(
    models.flatMap((model) => model.modes.flatMap(({ mode, fired }) => (fired ? [mode] : []))),
  );
  return {
    version: 1,
    models,
    findings: findingsOf(models, now),
    idleModes: [...modes].filter((mode) => !firedModes.has(mode)),
  };
}
