import type { Arm, Cells } from "../../store/index.js";
import type { Memos } from "../counters/memos.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import type { Tally } from "../counters/tally.js";
import type { Lesson } from "../teaching/index.js";

interface Entry {
  readonly subject: string;
  readonly trial: number;
  readonly arm: Arm;
}

/** What has happened in a conversation. A bare subject stands for the first fault of that subject. */
const joined = (subject: string) => `joined ${subject}`;
const FAILED = "first failure";

/**
 * One conversation's part in the trials. A lesson's faults are counted up to the first of them, and failures of any kind
 * up to the first of those: later ones come in bursts, and follow a note.
 */
export class TrialAssignment {
  /** Where other processes look for this conversation. Absent while it has no id. */
  #memoKey: string | undefined;
  readonly #entries = new Map<string, Entry>();
  readonly #happened = new Set<string>();

  constructor(
    private readonly cache: ProfileCache,
    private readonly memos: Memos,
  ) {}

  shareAs(memoKey: string): void {
    this.#memoKey = memoKey;
    for (const event of this.#happened) this.memos.remember(`${memoKey}:${event}`, "1");
  }

  /** Makes the lessons known, and learns what another process saw of them, or this one before a restart. */
  async catchUp(lessons: readonly Lesson[]): Promise<void> {
    for (const { subject, trial = 0, arm } of lessons) {
      if (subject !== undefined && arm) this.#entries.set(subject, { subject, trial, arm });
    }
    if (this.#memoKey === undefined || this.#entries.size === 0) return;
    const events = [FAILED, ...[...this.#entries.keys()].flatMap((subject) => [subject, joined(subject)])];
    const unknown = events.filter((event) => !this.#happened.has(event));
    const found = await this.memos.recall(unknown.map((event) => `${this.#memoKey}:${event}`));
    for (const [index, event] of unknown.entries()) if (found[index] !== undefined) this.#happened.add(event);
  }

  /** Until the host has asked for the lessons, the model cannot have seen one, and its calls prove nothing. */
  join(lessons: readonly Lesson[], at: number): void {
    for (const { subject = "" } of lessons) {
      const entry = this.#entries.get(subject);
      if (entry && this.#happensFirst(joined(subject))) this.#add(entry, { conversations: 1, at });
    }
  }

  /** Whether this would be the first fault of a subject on trial. */
  awaitsFault(subject: string): boolean {
    return this.#happened.has(joined(subject)) && !this.#happened.has(subject);
  }

  get awaitsFailure(): boolean {
    return !this.#happened.has(FAILED) && this.#running().length > 0;
  }

  count(tally: Tally): void {
    const running = this.#running();
    if (running.length === 0) return;
    const chances = tally.chances();
    const attempts = this.#happened.has(FAILED) ? 0 : tally.calls;
    for (const entry of running) {
      this.#add(entry, { attempts, chances: this.awaitsFault(entry.subject) ? (chances.get(entry.subject) ?? 0) : 0 });
    }
  }

  /** The calls up to and including the faulty one must have been counted. */
  fault(subject: string): void {
    const entry = this.#entries.get(subject);
    if (entry && this.#happensFirst(subject)) this.#add(entry, { faults: 1 });
  }

  /** The same holds here. A lost turn is no call, so it brings its own attempt. */
  fail(isLostTurn: boolean): void {
    if (!this.#happensFirst(FAILED)) return;
    for (const entry of this.#running()) this.#add(entry, { failures: 1, attempts: isLostTurn ? 1 : 0 });
  }

  #running(): Entry[] {
    return [...this.#entries.values()].filter(({ subject }) => this.#happened.has(joined(subject)));
  }

  #add({ subject, trial, arm }: Entry, cells: Cells<"arm">): void {
    this.cache.add("arm", [subject, String(trial), arm], cells);
  }

  #happensFirst(event: string): boolean {
    if (this.#happened.has(event)) return false;
    this.#happened.add(event);
    if (this.#memoKey !== undefined) this.memos.remember(`${this.#memoKey}:${event}`, "1");
    return true;
  }
}
