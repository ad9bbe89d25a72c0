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
  toolOf,
} from "../../teaching/index.js";
import type { ReportFlags } from "./flags.js";
import { printJson } from "./print.js";
import { modelsNamed, nothingFound, type Records, withRecords } from "./records.js";

interface Decision {
  /** The change to store, or undefined when things already stand so. */
  deltaFor(profile: Profile, subject: string, records: Records): Profile | undefined;
  done(subject: string): string;
  needless(subject: string): string;
}

const statusOf = (profile: Profile, subject: string, { lessonCatalogue, now }: Records) =>
  lessonsOf(profile, lessonCatalogue, now).find((status) => status.subject === subject);

const DECISIONS = {
  remove: {
    deltaFor: (profile, subject, { now }) =>
      isRemoved(profile, subject) ? undefined : removeRule(profile, subject, now),
    done: (subject) =>
      `removed the ${subject} lesson. New conversations go without it until you restore it; repairs go on.`,
    needless: (subject) => `the ${subject} lesson was already removed.`,
  },
  restore: {
    deltaFor(profile, subject, records) {
      const status = statusOf(profile, subject, records);
      if (!status || status.rule === "active" || status.waiting) return undefined;
      // A retirement that has come due may not be stored yet, and has to be before it can be undone.
      const { delta } = advance(profile, records.lessonCatalogue, records.now);
      return mergeInto(delta, restoreRule(mergeInto(copyOf(profile), delta), subject, records.now));
    },
    done: (subject) => `restored the ${subject} lesson.`,
    needless: (subject) => `there is no removed, retired or parked ${subject} lesson to restore.`,
  },
  silence: {
    deltaFor: (profile, subject) => (isSilenced(profile, subject) ? undefined : silenceNote(profile, subject, true)),
    done: (subject) => `silenced the ${subject} note. Repairs go on.`,
    needless: (subject) => `the ${subject} note was already silenced.`,
  },
  unsilence: {
    deltaFor: (profile, subject) => (isSilenced(profile, subject) ? silenceNote(profile, subject, false) : undefined),
    done: (subject) => `the ${subject} note is sent again.`,
    needless: (subject) => `the ${subject} note was not silenced.`,
  },
} satisfies Record<string, Decision>;

export type DecisionName = keyof typeof DECISIONS;

function targetsOf(subject: string, flags: ReportFlags, records: Records): readonly Profile[] {
  const picked = pickModels(records.profiles, flags);
  if (picked.length === 0) throw new Error(nothingFound(records));
  // A custom mode is known by its traces, so changing its rule needs no --modes.
  const concerned = picked.filter(
    (profile) =>
      rowOf(profile, "mode", subject).fired || statusOf(profile, subject, records) || isSilenced(profile, subject),
  );
  const tool = toolOf(subject);
  const isCalled = tool !== undefined && picked.some((profile) => rowOf(profile, "tool", tool).at);
  if (concerned.length === 0 && !isCalled && !records.catalogue.modes.has(subject)) {
    if (tool !== undefined) throw new Error(`No call to the tool "${printable(tool)}" has been recorded.`);
    throw new Error(
      `There is no mode "${printable(subject)}". Run toolcoach modes for the list, or name a tool as tool:NAME.`,
    );
  }
  if (flags.all || picked.length === 1) return picked;
  if (concerned.length === 1) return concerned;
  const candidates = concerned.length > 0 ? concerned : picked;
  throw new Error(
    `That could mean ${counted(candidates.length, "model")}: ${modelsNamed(candidates, records.naming)}. ` +
      "Pick one with --model, --endpoint or --host, or add --all.",
  );
}

/** Stores what a person decided about one subject's lesson or note. */
export function decide(name: DecisionName, subject: string, flags: ReportFlags): Promise<void> {
  const decision: Decision = DECISIONS[name];
  return withRecords(flags, async (records) => {
    const results = targetsOf(subject, flags, records).map((profile) => ({
      profile,
      delta: decision.deltaFor(profile, subject, records),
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
      return printJson({ action: name, mode: subject, models });
    }
    for (const { profile, delta } of results) {
      console.log(
        `${printable(records.naming.label(profile))}: ${decision[delta ? "done" : "needless"](printable(subject))}`,
      );
    }
  });
}
