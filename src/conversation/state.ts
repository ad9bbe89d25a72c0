import { countMeanings } from "../counters/fault-rows.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { bounded } from "../counters/profile-key.js";
import type { Judgement, ToolCall, Toolset } from "../repair/types.js";
import { hasFailed, type Lesson, type LostTurn, likelyTool, type ToolOutcome } from "../teaching/index.js";
import type { CallTotals, EventSource } from "../telemetry/index.js";
import { CallCounter } from "./call-counter.js";
import type { Context } from "./context.js";
import type { Frozen } from "./frozen.js";
import { NO_NOTES, NoteGiver } from "./note-giver.js";
import { Recovery, type Turn } from "./recovery.js";
import { ShownLessons } from "./shown-lessons.js";
import { TrialAssignment } from "./trial-assignment.js";

/** What a conversation takes up besides its lessons and throttles, roughly. */
const OVERHEAD_BYTES = 4096;

export interface CountOptions {
  readonly turn?: Turn;
  /** The call as the model wrote it. */
  readonly sent?: ToolCall | undefined;
  /** No note could reach the model, so none is spent. */
  readonly silent?: boolean | undefined;
  /** The host may hide the note from the model, so it is given, but not counted as sent. */
  readonly unseen?: boolean | undefined;
  /** If the call bounces it goes to the host all the same, and has failed only if `recordOutcome` says so. */
  readonly handed?: boolean | undefined;
  /** The call follows attempts that no history will show, so its note tells what was wrong with them. */
  readonly retried?: boolean | undefined;
}

/** What is needed to count how a call ended. */
export interface Pending {
  /** "" for a name that was not offered. */
  readonly tool: string;
  /** The modes that repaired it; none for a clean call. */
  readonly modes: readonly string[];
  /** Its event, which telemetry holds until then. */
  readonly handle: string;
  /** It bounced, and was counted as `handed`. */
  readonly handed?: boolean | undefined;
  /** It was counted as `unseen`, so any guidance is too. */
  readonly unseen?: boolean | undefined;
}

export interface Counted extends Pending {
  readonly judgement: Judgement;
  readonly notes: string;
}

/** The state of one conversation. It outlives any one list of tools, since adapters bring a list with every request. */
export class ConversationState {
  readonly trials: TrialAssignment;
  readonly shown: ShownLessons;
  /** By prefix: the lessons that were made after the tools changed, or the history was compacted. */
  readonly laterLessons = new Map<string, readonly Lesson[]>();
  source: EventSource;
  readonly #counter: CallCounter;
  readonly #totals: CallTotals;
  readonly #notes: NoteGiver;
  readonly #recovery: Recovery;

  constructor(
    private readonly context: Context,
    readonly cache: ProfileCache,
    readonly frozen: Frozen,
    hashedId: string,
    /** Nothing that is said reaches the model, so nothing is said, and its next call is no answer. */
    private readonly recorded = false,
  ) {
    this.trials = new TrialAssignment(cache, context.memos);
    this.source = { ...cache.key, conversation: hashedId };
    this.#totals = context.telemetry.totalsOf(cache.key);
    this.#notes = new NoteGiver(context, cache, () => this.#counter.post());
    this.#counter = new CallCounter(context, cache, this.trials, (tool, of) => this.#notes.hasNoted(tool, of));
    this.#recovery = new Recovery(context, cache);
    this.shown = new ShownLessons(context, cache, frozen.at, (lessons) => {
      // Calls from before the lessons were asked for belong to no arm.
      this.#counter.post();
      this.trials.join(lessons, context.now());
    });
  }

  get bytes(): number {
    const lessons = JSON.stringify([this.frozen, ...this.laterLessons.values()]);
    return OVERHEAD_BYTES + Buffer.byteLength(lessons) + this.#notes.bytes;
  }

  /** Counts the call if it is faultless and nothing else is due. False means that it needs `count` instead. */
  countIfRoutine({ tool, result, undeclaredKeys }: Judgement): boolean {
    const isRoutine = result.outcome === "clean" && undeclaredKeys.length === 0 && this.#recovery.streaks.size === 0;
    if (!isRoutine || this.context.settings.suspectNotes || !this.#counter.countClean(tool)) return false;
    this.#totals.clean++;
    return true;
  }

  /** Counts any call, and works out what to tell the model. Never throws. */
  count(toolset: Toolset, judgement: Judgement, options: CountOptions = {}): Counted {
    const { settings, safely, now } = this.context;
    const counted = settings.enabled ? safely(() => this.#count(toolset, judgement, options)) : undefined;
    if (counted) safely(() => countMeanings(this.cache, toolset, judgement, options.sent?.arguments, now()));
    return counted ?? { judgement, notes: "", tool: judgement.tool?.name ?? "", modes: [], handle: "" };
  }

  countLostTurn(kind: LostTurn): void {
    const { settings, safely, now } = this.context;
    if (settings.enabled) safely(() => this.#counter.countLostTurn(kind, now()));
  }

  /** Counts how a call ended, and returns any guidance. Never throws. */
  recordOutcome({ tool, modes, handle, handed, unseen }: Pending, outcome: ToolOutcome): string {
    const { settings, telemetry, safely, now } = this.context;
    if (!settings.enabled) return "";
    const guidance = safely(() => {
      const failed = hasFailed(outcome);
      if (failed) this.#counter.fail();
      if (handed) this.#counter.countHanded(tool, failed, now());
      if (modes.length > 0) {
        const cells = failed ? { repairedFailed: 1 } : { repairedSucceeded: 1 };
        this.cache.add("total", [], cells);
        this.cache.add("tool", [bounded(tool)], cells);
        for (const mode of modes) this.cache.add("mode", [mode], failed ? { failed: 1 } : { succeeded: 1 });
        telemetry.recordOutcome(handle, !failed);
      }
      return settings.notes ? this.#recovery.guidance(outcome, unseen) : "";
    });
    return guidance ?? "";
  }

  #count(toolset: Toolset, judgement: Judgement, options: CountOptions): Counted {
    const { turn, silent, unseen, handed = false, retried, sent } = options;
    const { telemetry, safely, now } = this.context;
    const { result, tool, fixes } = judgement;
    const at = now();
    const modes = [...new Set(fixes.map(({ mode }) => mode))];
    const rules = this.shown.subjects;
    this.#totals[result.outcome]++;
    const overcome = this.#counter.count(judgement, modes, turn, handed, at);

    if (result.outcome === "bounced") {
      const isMadeUp = !handed && judgement.faults.some(({ kind }) => kind === "unknown-tool");
      const meant = isMadeUp && likelyTool(toolset, result.name, sent?.arguments);
      if (meant) this.#counter.chargeMadeUpName(meant, at);
      telemetry.call(at, this.source, judgement, { notes: [], rules });
      const bounce = this.recorded ? result : this.#recovery.bounced(judgement, result, this.source, turn);
      const pending = { tool: tool?.name ?? "", modes: [], handle: "", handed };
      return { ...pending, judgement: { ...judgement, result: bounce }, notes: "" };
    }
    this.#recovery.ran(tool, turn);
    const isHeard = !silent && !this.recorded;
    const notes =
      (isHeard && safely(() => this.#notes.notesFor(judgement, modes, retried ? overcome : [], unseen))) || NO_NOTES;
    const taught = { notes: notes.subjects, rules };
    const handle = result.outcome === "clean" ? "" : telemetry.call(at, this.source, judgement, taught);
    return { judgement, notes: notes.text, tool: result.name, modes, handle, unseen };
  }
}
