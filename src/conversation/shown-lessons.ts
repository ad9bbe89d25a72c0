import { isDeepStrictEqual } from "node:util";
import { DAY_MS, recordOf, revise } from "../../store/index.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { subjectOf } from "../counters/tally.js";
import type { Judgement } from "../repair/types.js";
import {
  bouncedAsCopy,
  charactersIn,
  heldIn,
  isShown,
  type Lesson,
  lessonRecordOf,
  type Places,
  type Teaching,
  teachingOf,
} from "../teaching/index.js";
import type { Context } from "./context.js";

/** A server may be upgraded, so conversations that begin this long after a refusal try example turns again. */
const REFUSAL_LIFE_MS = 30 * DAY_MS;

/** Hands one conversation's lessons out, and knows from then on what its model has seen. */
export class ShownLessons {
  /** Of the learnt lessons that were shown, for events. */
  subjects: readonly string[] = [];
  /** False for a conversation whose lessons another process has counted. */
  isNew = false;
  readonly #given = new WeakSet<readonly Lesson[]>();
  readonly #bounced = new Set<string>();

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
    private readonly openedAt: number,
    private readonly onFirstGiven: (lessons: readonly Lesson[]) => void,
  ) {}

  /** What the lessons add to a request. A `preview` is not for the model, so it changes nothing. */
  give(lessons: readonly Lesson[], wanted: Places, preview = false): Teaching {
    const refusedAt = recordOf(this.cache.profile, "turnsRefused")?.value.at ?? Number.NEGATIVE_INFINITY;
    const places = { ...wanted, turns: wanted.turns && this.openedAt > refusedAt + REFUSAL_LIFE_MS };
    const teaching = teachingOf(lessons, places);
    if (!preview && lessons.length > 0 && !this.#given.has(lessons)) {
      this.#given.add(lessons);
      this.context.safely(() => this.#count(lessons, places, teaching));
    }
    return teaching;
  }

  refuseTurns(): void {
    this.cache.revise(revise(this.cache.profile, "turnsRefused", "", { at: this.context.now() }));
  }

  /**
   * Bounces a call that holds a shown example's string, unless one of `seen` holds that too. With no history to look
   * at, it bounces once: a model that sends the string again means it.
   */
  refuseCopy(lessons: readonly Lesson[], judgement: Judgement, sent: unknown, seen?: readonly string[]): Judgement {
    if (!this.#given.has(lessons)) return judgement;
    const distinctive = lessons.filter(isShown).flatMap((lesson) => lesson.distinctive ?? []);
    if (distinctive.length === 0) return judgement;
    const { result } = judgement;
    const args = result.outcome === "bounced" ? sent : result.arguments;
    const text = typeof args === "string" ? args : this.context.safely(() => JSON.stringify(args));
    const held = heldIn([text ?? ""], distinctive);
    if (held.length === 0) return judgement;
    const excused = seen ? new Set(heldIn(seen, held)) : this.#bounced;
    if (held.every((string) => excused.has(string))) return judgement;
    for (const string of held) excused.add(string);
    return bouncedAsCopy(judgement);
  }

  #count(lessons: readonly Lesson[], places: Places, teaching: Teaching): void {
    this.onFirstGiven(lessons);
    const shown = lessons.filter(isShown);
    this.subjects = shown.flatMap(({ subject }) => subject ?? []);
    if (!this.isNew) return;
    this.isNew = false;
    const ruleChars = charactersIn(teaching);
    this.cache.add("total", [], { ruledConversations: ruleChars > 0 ? 1 : 0, ruleChars });
    // Of several configured lessons for one tool the first speaks for all, and examples come first.
    for (const tool of new Set(shown.flatMap((lesson) => lesson.tool ?? []))) {
      const lesson = shown.find((each) => each.tool === tool);
      if (lesson) this.#record(subjectOf(tool), lesson, places);
    }
  }

  /** Keeps, for reports, what stands in the place of a lesson that a tool has earned. */
  #record(subject: string, lesson: Lesson, places: Places): void {
    const { profile } = this.cache;
    const record = { ...lessonRecordOf(lesson, places), shown: true, ...(!lesson.subject && { configured: true }) };
    if (!recordOf(profile, "rule", subject) || isDeepStrictEqual(record, recordOf(profile, "lesson", subject)?.value))
      return;
    this.cache.revise(revise(profile, "lesson", subject, record));
  }
}
