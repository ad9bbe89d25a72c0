import { mergeInto, type Profile, type RuleRecord, recordOf, revise } from "../../store/index.js";
import { isLive, UNTRIED, withEvent } from "./lifecycle.js";

// What a person decides. Each change is returned as a delta to write to the store.

export const isRemoved = (profile: Profile, mode: string): boolean =>
  recordOf(profile, "removal", mode)?.value.removed ?? false;

export const isSilenced = (profile: Profile, mode: string): boolean =>
  recordOf(profile, "silence", mode)?.value.silenced ?? false;

function setRemoved(profile: Profile, mode: string, removed: boolean, at: number): Profile {
  const history = recordOf(profile, "removal", mode)?.value.history ?? [];
  return revise(
    profile,
    "removal",
    mode,
    withEvent({ removed, history }, { at, event: removed ? "removed" : "restored" }),
  );
}

/** Also works for a mode that has no rule yet, which then never gets one. */
export const removeRule = (profile: Profile, mode: string, now: number): Profile =>
  setRemoved(profile, mode, true, now);

/** Brings back a removed, retired or parked rule, with a full wait before it retires. A parked one is tried afresh. */
export function restoreRule(profile: Profile, mode: string, now: number): Profile {
  const delta = setRemoved(profile, mode, false, now);
  const rule = recordOf(profile, "rule", mode)?.value;
  if (!rule || isLive(rule)) return delta;
  const retrial = rule.state === "parked" ? { ...UNTRIED, wording: 0, trial: rule.trial + 1 } : {};
  const revived: RuleRecord = { ...rule, ...retrial, state: "waiting", since: now };
  return mergeInto(delta, revise(profile, "rule", mode, revived));
}

export const silenceNote = (profile: Profile, mode: string, silenced = true): Profile =>
  revise(profile, "silence", mode, { silenced });
