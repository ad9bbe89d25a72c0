import type { ProfileCache } from "../counters/profile-cache.js";
import type { Bounce, Judgement, KnownTool } from "../repair/types.js";
import { escalation, failureOf, guidanceOn, STUCK_AFTER, type ToolOutcome } from "../teaching/index.js";
import type { EventSource } from "../telemetry/index.js";
import type { Context } from "./context.js";

const MAX_STREAKS = 100;

/** The same for the calls of one reply. Undefined makes a call a reply of its own. */
export type Turn = string | number | symbol | undefined;

interface Streak {
  readonly fingerprint: string;
  readonly count: number;
  readonly turn: Turn;
}

/** The model wrote a bounced call's siblings before it saw the bounce, so they are neither repeats nor next tries. */
export const areSiblings = (earlier: Turn, later: Turn): boolean => later !== undefined && later === earlier;

/** Follows one conversation's bounces and failures, to help a model that is going round in circles. */
export class Recovery {
  /** The bounces that await their next try, by tool name. Unknown tools share the key `undefined`. */
  readonly streaks = new Map<string | undefined, Streak>();
  #lastFailure: string | undefined;

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
  ) {}

  /** A later call that can run is the next try after a bounce on its tool, or on a name that matched none. */
  ran(tool: KnownTool | undefined, turn: Turn): void {
    for (const name of [tool?.name, undefined]) {
      const streak = this.streaks.get(name);
      if (!streak || areSiblings(streak.turn, turn)) continue;
      this.streaks.delete(name);
      this.cache.add("total", [], { recovered: 1 });
    }
  }

  /** Returns the bounce, with more to say if it is a repeat. */
  bounced(judgement: Judgement, bounce: Bounce, source: EventSource, turn: Turn): Bounce {
    const { fingerprint } = bounce;
    const tool = judgement.tool?.name;
    const previous = this.streaks.get(tool);
    if (previous && areSiblings(previous.turn, turn)) return bounce;
    const count = previous?.fingerprint === fingerprint ? previous.count + 1 : 1;
    if (this.streaks.size >= MAX_STREAKS) this.streaks.clear();
    this.streaks.set(tool, { fingerprint, count, turn });

    if (previous) this.cache.add("total", [], { unrecovered: 1, escalations: count > 1 ? 1 : 0 });
    if (count >= STUCK_AFTER) this.context.telemetry.stuck(source, judgement, count);
    return count === 1 ? bounce : { ...bounce, message: `${bounce.message}\n${escalation(judgement, count)}` };
  }

  /** One line of guidance on how a call ended, or "". */
  guidance(outcome: ToolOutcome, unseen = false): string {
    const line = guidanceOn(outcome, this.#lastFailure, this.context.settings.failures);
    this.#lastFailure = failureOf(outcome);
    if (line !== "" && !unseen) this.cache.add("total", [], { guidance: 1, notes: 1, noteChars: line.length });
    return line;
  }
}
