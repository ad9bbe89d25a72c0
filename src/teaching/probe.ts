import { type ProbeVerdict, type Profile, recordOf, revise } from "../../store/index.js";

const STALE_AFTER_FAILURES = 3;

function failuresOf(profile: Profile): number {
  const streak = recordOf(profile, "streak")?.value;
  return streak && streak.probeRevision === recordOf(profile, "probe")?.revision ? streak.failures : 0;
}

/** The stored verdict of `toolcoach probe`. A stale one still applies, since the alternative is no calls at all. */
export function probeOf(profile: Profile): (ProbeVerdict & { at: number; stale: boolean; learnt?: true }) | undefined {
  const probe = recordOf(profile, "probe")?.value;
  const stale = failuresOf(profile) >= STALE_AFTER_FAILURES;
  return probe?.verdict && { ...probe.verdict, at: probe.at, stale, ...(probe.learnt && { learnt: true }) };
}

/** The delta after a reply's text calls were parsed, or were not. Only a new probe ends staleness. */
export function afterParse(profile: Profile, parsed: boolean): Profile | undefined {
  const probe = recordOf(profile, "probe");
  const failures = failuresOf(profile);
  if (!probe?.value.verdict || failures >= STALE_AFTER_FAILURES || (parsed && failures === 0)) return undefined;
  return revise(profile, "streak", "", { probeRevision: probe.revision, failures: parsed ? 0 : failures + 1 });
}
