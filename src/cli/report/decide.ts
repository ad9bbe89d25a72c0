import { batchOf, copyOf, mergeInto, type Profile, rowOf } from "../../../store/index.js";
import { pickModels } from "../../health/filter.js";
import { counted, printable } from "../../health/words.js";
import {
  advance,
  isRemoved,
  isSilenced,
  lessonsOf,
  removeRule,
  restoreRule,
  silenceNote,
} from "../../teaching/index.js";
import type { ReportFlags } from "./flags.js";
import { printJson } from "./print.js";
import { modelsNamed, nothingFound, type Records, withRecords } from "./records.js";

interface Decision {
  /** The change to store, or undefined when things already stand so. */
  deltaFor(profile: Profile, mode: string, records: Records): Profile | undefined;
  done(mode: string): string;
  needless(mode: string): string;
}

const statusOf = (profile: Profile, mode: string, { lessonCatalogue, now }: Records) =>
  lessonsOf(profile, lessonCatalogue, now).find((status) => status.subject === mode);

const DECISIONS = {
  remove: {
    deltaFor: (profile, mode, { now }) => (isRemoved(profile, mode) ? undefined : removeRule(profile, mode, now)),
    done: (mode) => `removed the ${mode} rule. New conversations go without it until you restore it; repairs go on.`,
    needless: (mode) => `the ${mode} rule was already removed.`,
  },
  restore: {
    deltaFor(profile, mode, records) {
      const status = statusOf(profile, mode, records);
      if (!status || status.rule === "active" || status.waiting) return undefined;
      // A retirement that has come due may not be stored yet, and has to be before it can be undone.
      const { delta } = advance(profile, records.lessonCatalogue, records.now);
      return mergeInto(delta, restoreRule(mergeInto(copyOf(profile), delta), mode, records.now));
    },
    done: (mode) => `restored the ${mode} rule.`,
    needless: (mode) => `there is no removed, retired or parked ${mode} rule to restore.`,
  },
  silence: {
    deltaFor: (profile, mode) => (isSilenced(profile, mode) ? undefined : silenceNote(profile, mode, true)),
    done: (mode) => `silenced the ${mode} note. Repairs go on.`,
    needless: (mode) => `the ${mode} note was already silenced.`,
  },
  unsilence: {
    deltaFor: (profile, mode) => (isSilenced(profile, mode) ? silenceNote(profile, mode, false) : undefined),
    done: (mode) => `the ${mode} note is sent again.`,
    needless: (mode) => `the ${mode} note was not silenced.`,
  },
} satisfies Record<string, Decision>;

export type DecisionName = keyof typeof DECISIONS;

function targetsOf(mode: string, flags: ReportFlags, records: Records): readonly Profile[] {
  const picked = pickModels(records.profiles, flags);
  if (picked.length === 0) throw new Error(nothingFound(records));
  // A custom mode is known by its traces, so changing its rule needs no --modes.
  const concerned = picked.filter(
    (profile) => rowOf(profile, "mode", mode).fired || statusOf(profile, mode, records) || isSilenced(profile, mode),
  );
  if (concerned.length === 0 && !records.catalogue.modes.has(mode)) {
    throw new Error(`There is no mode "${printable(mode)}". Run toolcoach modes for the list.`);
  }
  if (flags.all || picked.length === 1) return picked;
  if (concerned.length === 1) return concerned;
  const candidates = concerned.length > 0 ? concerned : picked;
  throw new Error(
    `That could mean ${counted(candidates.length, "model")}: ${modelsNamed(candidates, records.naming)}. ` +
      "Pick one with --model, --endpoint or --host, or add --all.",
  );
}

/** Stores what a person decided about one mode's rule or note. */
export function decide(name: DecisionName, mode: string, flags: ReportFlags): Promise<void> {
  const decision: Decision = DECISIONS[name];
  return withRecords(flags, async (records) => {
    const results = targetsOf(mode, flags, records).map((profile) => ({
      profile,
      delta: decision.deltaFor(profile, mode, records),
    }));
    const deltas = results.flatMap(({ delta }) => delta ?? []);
    if (deltas.length > 0) await records.store.write(batchOf(records.now, deltas));
    if (flags.json) {
      const models = results.map(({ profile: { host, endpoint, model }, delta }) => ({
        host,
        endpoint,
        model,
        changed: !!delta,
      }));
      return printJson({ action: name, mode, models });
    }
    for (const { profile, delta } of results) {
      console.log(
        `${printable(records.naming.label(profile))}: ${decision[delta ? "done" : "needless"](printable(mode))}`,
      );
    }
  });
}
