import type { Arm } from "../../store/index.js";
import type { Memos } from "../counters/memos.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import type { Tally } from "../counters/tally.js";
import type { Lesson } from "../teaching/index.js";

type Enrolled = Lesson & { readonly arm: Arm };

const armKey = ({ mode, trial, arm }: Enrolled): [string, string, Arm] => [mode, String(trial), arm];

/** One conversation's part in the trials. Each ends at its first fault: later ones come in bursts, and follow a note. */
export class TrialAssignment {
  /** Until the host has asked for the prompt, the model cannot have seen a rule, and its calls prove nothing. */
  prompted = false;
  /** Where other processes look for this conversation. Absent while it has no id. */
  memoKey: string | undefined;
  #running: readonly Enrolled[];

  constructor(
    lessons: readonly Lesson[],
    private readonly cache: ProfileCache,
    private readonly memos: Memos,
  ) {
    this.#running = lessons.filter((lesson): lesson is Enrolled => lesson.arm !== undefined);
  }

  begin(at: number): void {
    for (const lesson of this.#running) this.cache.add("arm", armKey(lesson), { conversations: 1, at });
  }

  awaits(modes: readonly string[]): boolean {
    return this.#running.length > 0 && this.#running.some(({ mode }) => modes.includes(mode));
  }

  count(tally: Tally, chances: ReadonlyMap<string, number>): void {
    if (!this.prompted) return;
    for (const lesson of this.#running) {
      const faults = tally.firings.has(lesson.mode) ? 1 : 0;
      this.cache.add("arm", armKey(lesson), { chances: chances.get(lesson.mode) ?? 0, faults });
    }
  }

  end(modes: readonly string[]): void {
    for (const { mode } of this.#running) {
      if (this.memoKey && modes.includes(mode)) this.memos.remember(`${this.memoKey}:${mode}`, "faulted");
    }
    this.#running = this.#running.filter(({ mode }) => !modes.includes(mode));
  }

  /** Learns of first faults that another process saw, or this one before a restart. */
  async catchUp(): Promise<void> {
    const running = this.#running;
    if (running.length === 0) return;
    const faulted = await this.memos.recall(running.map(({ mode }) => `${this.memoKey}:${mode}`));
    this.#running = this.#running.filter((lesson) => faulted[running.indexOf(lesson)] === undefined);
  }
}
