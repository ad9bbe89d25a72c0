import type { CounterWriter } from "../counters/counter-writer.js";
import type { Memos } from "../counters/memos.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import type { StoreLink } from "../counters/store-link.js";
import type { Catalogue } from "../repair/catalogue.js";
import type { RepairOptions } from "../repair/types.js";
import type { UnofferedOptions } from "../repair/unoffered-options.js";
import type { Runtime } from "../runtime.js";
import type { ConfiguredLessons, FailureKind, LessonCatalogue, Policy, RankedRule } from "../teaching/index.js";
import type { Telemetry } from "../telemetry/index.js";

export const TEXT_CALL_MODES = ["auto", "off", "extract", "protocol"] as const;
export type TextCallMode = (typeof TEXT_CALL_MODES)[number];

export interface ModelSettings extends ConfiguredLessons {
  readonly toolOptions: RepairOptions["toolOptions"];
  /** Undefined leaves it to the probe's verdict. */
  readonly textCalls: TextCallMode | undefined;
}

export interface Settings {
  readonly policy: Policy;
  readonly enabled: boolean;
  readonly repair: boolean;
  readonly notes: boolean;
  readonly rules: boolean;
  readonly eventLog: boolean;
  readonly debug: boolean;
  readonly suspectNotes: boolean;
  readonly failures: readonly FailureKind[];
  forModel(model: string): ModelSettings;
}

/** What all of one coach's conversations share. */
export interface Context extends Runtime {
  readonly settings: Settings;
  readonly host: string;
  readonly repairOptions: RepairOptions;
  readonly unofferedOptions: UnofferedOptions;
  readonly catalogue: Catalogue;
  readonly lessonCatalogue: LessonCatalogue;
  readonly telemetry: Telemetry;
  readonly link: StoreLink;
  readonly counters: CounterWriter;
  readonly memos: Memos;
  /** Graduates, judges and retires what is due, and returns the rules as they then stand. */
  reviewRules(cache: ProfileCache): readonly RankedRule[];
}
