import { mergeInto, type Profile, type RuleRecord, recordOf, revise } from "../../store/index.js";
import { isLive, onNewTrial, withEvent } from "./lifecycle.js";

// What a person decides. Each change is returned as a delta to write to the store.

export const isRemoved = (profile: Profile, subject: string): boolean =>
  recordOf(profile, "removal", subject)?.value.removed ?? false;

export const isSilenced = (profile: Profile, subject: string): boolean =>
  recordOf(profile, "silence", subject)?.value.silenced ?? false;

function setRemoved(profile: Profile, subject: string, removed: boolean, at: number): Profile {
  const history = recordOf(profile, "removal", subject)?.value.history ?? [];
  return revise(
    profile,
    "removal",
    subject,
    withEvent({ removed, history }, { at, event: removed ? "removed" : "restored" }),
  );
}

/** Also works for a subject that has no lesson yet, which then never gets one. */
export const removeRule = (profile: Profile, subject: string, now: number): Profile =>
  setRemoved(profile, subject, true, now);

/** Brings back a removed, retired or parked rule, with a full wait before it retires. A parked one is tried afresh. */
export function restoreRule(profile: Profile, subject: string, now: number): Profile {
  const delta = setRemoved(profile, subject, false, now);
  const rule = recordOf(profile, "rule", subject)?.value;
  if (!rule || isLive(rule)) return delta;
  const retrial = rule.state === "parked" ? { ...onNewTrial(rule), wording: 0 } : {};
  const revived: RuleRecord = { ...rule, ...retrial, state: "waiting", since: now };
  return mergeInto(delta, revise(profile, "rule", subject, revived));
}

export const silenceNote = (profile: Profile, subject: string, silenced = true): Profile =>
  revise(profile, "silence", subject, { silenced });
