import { isRecord } from "../../registry/index.js";
import { revise } from "../../store/index.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { digest } from "../counters/profile-key.js";
import type { Tool, Toolset } from "../repair/types.js";
import { toJsonSchema } from "../schema/json-schema.js";
import { chooseLessons, configuredLessons, type Lesson, policyOf, probeOf } from "../teaching/index.js";
import type { PrimerVariant } from "../text/index.js";
import type { Context } from "./context.js";
import type { RequestOptions } from "./conversations.js";

export type TextSetting =
  { readonly mode: "auto" | "off" | "extract" } | { readonly mode: "protocol"; readonly variant: PrimerVariant };

/** What shapes a conversation's prompt. It never changes, since a new prefix misses the provider's cache. */
export interface Frozen {
  readonly at: number;
  /** The tools and the opening that the lessons were made for. Absent in older records, which hold for any. */
  readonly prefix?: string | undefined;
  readonly lessons: readonly Lesson[];
  readonly textCalls: TextSetting;
}

function schemaText({ inputSchema }: Tool): string {
  try {
    return JSON.stringify(toJsonSchema(inputSchema));
  } catch {
    // No lesson is made from such a schema, and the toolset warns of it.
    return "";
  }
}

/** Differs when a conversation's tools change or its history is compacted. */
export const prefixOf = ({ tools, opening = "" }: RequestOptions): string =>
  digest([opening, ...tools.map((tool) => tool.name + schemaText(tool)).sort()].join("\n")).slice(0, 16);

function textSettingOf({ settings }: Context, { profile }: ProfileCache): TextSetting {
  const probe = probeOf(profile);
  const wanted = settings.forModel(profile.model).textCalls ?? "auto";
  const mode = wanted === "auto" ? probe?.calls : wanted;
  if (mode === "protocol") return { mode, variant: probe?.calls === "protocol" ? probe.variant : "full" };
  return { mode: mode === "extract" || mode === "off" ? mode : "auto" };
}

function recordPolicy({ settings: { policy } }: Context, cache: ProfileCache): void {
  const stored = policyOf(cache.profile);
  if (JSON.stringify(stored) !== JSON.stringify(policy)) cache.revise(revise(cache.profile, "policy", "", policy));
}

export interface Freezing {
  readonly options: RequestOptions;
  readonly toolset: Toolset;
  /** The same seed falls in the same arms in every process. */
  readonly seed: string;
  /** The lessons that the conversation has had under other prefixes. */
  readonly earlier: readonly Lesson[];
}

function lessonsFor(context: Context, cache: ProfileCache, { options, toolset, seed, earlier }: Freezing): Lesson[] {
  const { settings, lessonCatalogue } = context;
  recordPolicy(context, cache);
  if (!settings.rules || options.recorded || toolset.tools.length === 0) return [];
  const configured = configuredLessons(settings.forModel(cache.key.model), toolset, context.warn);
  if (options.unruled) return configured;
  context.counters.postAll();
  const rules = context.reviewRules(cache);
  const draw = (label: string) => Number.parseInt(digest(`${seed} ${label}`).slice(0, 8), 16) / 2 ** 32;
  const occasion = { profile: cache.profile, toolset, lessonCatalogue, now: context.now() };
  return chooseLessons(occasion, rules, configured, { draw, earlier });
}

/** Decides a conversation's lessons and arms. */
export function freeze(context: Context, cache: ProfileCache, freezing: Freezing): Frozen {
  const lessons = context.safely(() => lessonsFor(context, cache, freezing)) ?? [];
  return { at: context.now(), prefix: prefixOf(freezing.options), lessons, textCalls: textSettingOf(context, cache) };
}

/** A record from before lessons were frozen as text names a mode and the index of its wording. */
function lessonIn(stored: unknown, { lessonCatalogue }: Context): Lesson | undefined {
  if (!isRecord(stored)) return undefined;
  const { mode, wording, ...rest } = stored;
  const lesson =
    typeof mode === "string"
      ? { ...rest, subject: mode, verbatim: true, line: lessonCatalogue.wordingsOf(mode)[Number(wording)] ?? "" }
      : stored;
  return typeof lesson.line === "string" ? { ...lesson, line: lesson.line } : undefined;
}

/** Reads what `JSON.stringify` made of a `Frozen`. The kill switches outrank it. */
export function thaw(context: Context, model: string, memo: string | undefined): Frozen | undefined {
  const { settings, safely } = context;
  const frozen = memo === undefined ? undefined : safely((): Frozen => JSON.parse(memo));
  if (!Array.isArray(frozen?.lessons) || !isRecord(frozen.textCalls)) return undefined;
  return {
    ...frozen,
    lessons: settings.rules ? frozen.lessons.flatMap((stored) => lessonIn(stored, context) ?? []) : [],
    textCalls: settings.forModel(model).textCalls === "off" ? { mode: "off" } : frozen.textCalls,
  };
}
