import { isRecord } from "../../registry/index.js";
import { revise } from "../../store/index.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { digest } from "../counters/profile-key.js";
import { type Lesson, lessonsFor, policyOf, probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { TextSetting } from "./internals.js";

/** What shapes a conversation's prompt. It never changes, since a new prefix misses the provider's cache. */
export interface Frozen {
  readonly at: number;
  readonly lessons: readonly Lesson[];
  readonly textCalls: TextSetting;
}

function textSettingOf({ settings }: Context, { profile }: ProfileCache): TextSetting {
  const probe = probeOf(profile);
  const mode = settings.textCallsOf(profile.model) ?? probe?.calls;
  if (mode === "protocol") return { mode, variant: probe?.calls === "protocol" ? probe.variant : "full" };
  return { mode: mode === "extract" ? mode : "off" };
}

function recordPolicy({ settings: { policy } }: Context, cache: ProfileCache): void {
  const stored = policyOf(cache.profile);
  if (JSON.stringify(stored) !== JSON.stringify(policy)) cache.revise(revise(cache.profile, "policy", "", policy));
}

/** Decides a new conversation's rules and arms. The same `seed` falls in the same arms in every process. */
export function freeze(context: Context, cache: ProfileCache, seed: string, ruled: boolean): Frozen {
  const draw = (label: string) => Number.parseInt(digest(`${seed} ${label}`).slice(0, 8), 16) / 2 ** 32;
  const lessons = context.safely(() => {
    recordPolicy(context, cache);
    if (!ruled) return [];
    context.counters.postAll();
    const rules = context.reviewRules(cache).filter(({ mode }) => context.catalogue.modes.has(mode));
    return lessonsFor(cache.profile, rules, context.settings.policy.holdout, draw);
  });
  return { at: context.now(), lessons: lessons ?? [], textCalls: textSettingOf(context, cache) };
}

const isLesson = (lesson: unknown) =>
  isRecord(lesson) && typeof lesson.mode === "string" && Number.isInteger(lesson.wording);

/** Reads what `JSON.stringify` made of a `Frozen`. The kill switches outrank it. */
export function thaw({ settings, safely }: Context, model: string, memo: string | undefined): Frozen | undefined {
  const frozen = memo === undefined ? undefined : safely((): Frozen => JSON.parse(memo));
  if (!Array.isArray(frozen?.lessons) || !frozen.lessons.every(isLesson) || !isRecord(frozen.textCalls))
    return undefined;
  return {
    at: frozen.at,
    lessons: settings.rules ? frozen.lessons : [],
    textCalls: settings.textCallsOf(model) === "off" ? { mode: "off" } : frozen.textCalls,
  };
}
