import { resolve } from "node:path";
import { mergeSpellings, type Profile, type Store } from "../../../store/index.js";
import { buildHealth, type Health } from "../../health/index.js";
import { type Naming, namingOf } from "../../health/naming.js";
import { listed, printable } from "../../health/words.js";
import { type Catalogue, catalogueOf } from "../../repair/catalogue.js";
import { type LessonCatalogue, lessonCatalogueOf } from "../../teaching/index.js";
import { loadModes } from "../shared/load-modes.js";
import { openStore, storeOption } from "../shared/open-store.js";
import type { ReportFlags } from "./flags.js";

const MODELS_NAMED = 10;

/** A store as read at one moment. */
export interface Records {
  readonly store: Store;
  /** Undefined for Redis, whose URL may hold a password. */
  readonly folder: string | undefined;
  readonly now: number;
  readonly profiles: readonly Profile[];
  readonly catalogue: Catalogue;
  readonly lessonCatalogue: LessonCatalogue;
  readonly naming: Naming;
}

export async function withRecords(flags: ReportFlags, use: (records: Records) => Promise<void>): Promise<void> {
  const catalogue = catalogueOf(await loadModes(flags.modes));
  const location = await storeOption(flags);
  const [store, folder] = typeof location === "string" ? [await openStore(flags), resolve(location)] : [location];
  try {
    const profiles = mergeSpellings(await store.list());
    const lessonCatalogue = lessonCatalogueOf(catalogue);
    await use({ store, folder, now: Date.now(), profiles, catalogue, lessonCatalogue, naming: namingOf(profiles) });
  } finally {
    await store.close?.();
  }
}

export function healthOf({ profiles, now, lessonCatalogue, catalogue }: Records, since?: number): Health {
  return buildHealth(profiles, { now, lessonCatalogue, modes: catalogue.modes.keys(), since });
}

export const modelsNamed = (profiles: readonly Profile[], { label }: Naming): string =>
  listed(profiles.map((profile) => printable(label(profile))).sort(), MODELS_NAMED);

/** Why there is nothing to show, and what to do about it. */
export function nothingFound({ profiles, folder, naming }: Records): string {
  if (profiles.length > 0) return `No model matches those filters. The store has: ${modelsNamed(profiles, naming)}.`;
  return `No calls have been recorded in ${folder ?? "this Redis store"} yet. To record some:

  In your agent       createCoach(), then send tool calls through a conversation's wrap()
  With no code        toolcoach run --upstream URL -- AGENT
  From a recording    toolcoach replay calls.jsonl --learn

If your agent uses another store, name it with --store or TOOLCOACH_STORE.`;
}
