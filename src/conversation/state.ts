import { dayOf } from "../../store/index.js";
import { ModeSums } from "../counters/mode-sums.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { bounded } from "../counters/profile-key.js";
import { countShape, Tally } from "../counters/tally.js";
import type { Judgement, KnownTool } from "../repair/types.js";
import { blockOf, hasFailed, isShown } from "../teaching/index.js";
import type { CallTotals, EventSource } from "../telemetry/index.js";
import type { Context } from "./context.js";
import type { Frozen } from "./frozen.js";
import type { ToolOutcome } from "./internals.js";
import { NO_NOTES, NoteGiver } from "./note-giver.js";
import { Recovery, type Turn } from "./recovery.js";
import { TrialAssignment } from "./trial-assignment.js";

/** Past either of these, the tallies are posted at once instead of at the next flush. */
const MAX_TALLIES = 100;
const MAX_TALLIED_FIELDS = 64;

/** What is needed to count how a call ended. */
export interface Pending {
  readonly tool: string;
  /** The modes that repaired it; none for a clean call. */
  readonly modes: readonly string[];
  /** Its event, which telemetry holds until then. */
  readonly handle: string;
}

export interface Counted extends Pending {
  readonly judgement: Judgement;
  readonly notes: string;
}

function modesIn({ fixes }: Judgement): string[] {
  const modes: string[] = [];
  for (const { mode } of fixes) if (!modes.includes(mode)) modes.push(mode);
  return modes;
}

/** The state of one conversation. It outlives any one list of tools, since adapters bring a list with every request. */
export class ConversationState {
  readonly block: string;
  readonly trials: TrialAssignment;
  source: EventSource;
  readonly #tallies = new Map<KnownTool | undefined, Tally>();
  readonly #totals: CallTotals;
  readonly #notes: NoteGiver;
  readonly #recovery: Recovery;
  readonly #shownRules: readonly string[];
  /** The tally that the last valid call bumped, while nothing but that is due for the next. */
  #routine: Tally | undefined;

  constructor(
    private readonly context: Context,
    readonly cache: ProfileCache,
    readonly frozen: Frozen,
    hashedId: string,
    /** Nothing that is said reaches the model, so nothing is said, and its next call is no answer. */
    private readonly recorded = false,
  ) {
    const shown = frozen.lessons.filter(isShown);
    this.block = context.safely(() => blockOf(shown, context.lessonCatalogue)) ?? "";
    this.trials = new TrialAssignment(frozen.lessons, cache, context.memos);
    this.source = { ...cache.key, conversation: hashedId };
    this.#totals = context.telemetry.totalsOf(cache.key);
    this.#notes = new NoteGiver(context, cache, () => this.post());
    this.#recovery = new Recovery(context, cache);
    this.#shownRules = shown.map(({ mode }) => mode);
  }

  /** Counts the conversation itself. Not for one that is resumed. */
  begin(): void {
    const { length } = this.block;
    this.cache.add("total", [], { conversations: 1, ruledConversations: length > 0 ? 1 : 0, ruleChars: length });
    this.trials.begin(this.frozen.at);
  }

  systemPrompt(base: string): string {
    this.trials.prompted = true;
    if (this.block === "") return base;
    if (!base) return this.block;
    return base.endsWith(this.block) ? base : `${base}\n\n${this.block}`;
  }

  /** The valid path: no clock, no allocation. False means that the call needs `count` instead. */
  countIfRoutine({ tool, result }: Judgement): boolean {
    if (result.outcome !== "clean") return false;
    const tally = this.#routine !== undefined && this.#routine.tool === tool ? this.#routine : this.#findRoutine(tool);
    if (tally === undefined) return false;
    tally.clean++;
    this.#totals.clean++;
    return true;
  }

  #findRoutine(tool: KnownTool | undefined): Tally | undefined {
    if (this.context.settings.suspectNotes || this.#recovery.streaks.size > 0) return undefined;
    this.#routine = this.#tallies.get(tool);
    return this.#routine;
  }

  /** Counts any call, and works out what to tell the model. Never throws. */
  count(judgement: Judgement, turn: Turn, silent = false): Counted {
    const { settings, safely } = this.context;
    const counted = settings.enabled ? safely(() => this.#count(judgement, turn, silent || this.recorded)) : undefined;
    return counted ?? { judgement, notes: "", tool: judgement.result.name, modes: [], handle: "" };
  }

  /** Counts how a call ended, and returns any guidance. Never throws. */
  recordOutcome({ tool, modes, handle }: Pending, outcome: ToolOutcome): string {
    const { settings, telemetry, safely } = this.context;
    const guidance = safely(() => {
      const failed = hasFailed(outcome);
      if (modes.length > 0) {
        const cells = failed ? { repairedFailed: 1 } : { repairedSucceeded: 1 };
        this.cache.add("total", [], cells);
        this.cache.add("tool", [bounded(tool)], cells);
        for (const mode of modes) this.cache.add("mode", [mode], failed ? { failed: 1 } : { succeeded: 1 });
        telemetry.recordOutcome(handle, !failed);
      }
      return settings.notes ? this.#recovery.guidance(outcome) : "";
    });
    return guidance ?? "";
  }

  post(): void {
    const modeSums = new ModeSums();
    this.postWith(modeSums);
    modeSums.post(this.cache);
  }

  postWith(modeSums: ModeSums): void {
    const tallies = [...this.#tallies.values()];
    this.#tallies.clear();
    this.#routine = undefined;
    for (const tally of tallies) {
      const chances = tally.chances();
      tally.post(this.cache);
      modeSums.add(tally, chances, (mode) => this.#notes.hasNoted(tally.tool, mode));
      this.trials.count(tally, chances);
    }
  }

  #count(judgement: Judgement, turn: Turn, silent: boolean): Counted {
    const { result, tool } = judgement;
    const at = this.context.now();
    const modes = modesIn(judgement);
    const tally = this.#tallyOf(tool, at);
    this.#totals[result.outcome]++;
    if (result.outcome === "clean") tally.clean++;
    else tally.countFaulty(judgement, result.outcome, modes, at);
    if (this.trials.awaits(modes)) {
      this.post();
      this.trials.end(modes);
    }

    if (result.outcome === "bounced") {
      this.#routine = undefined;
      this.context.telemetry.call(at, this.source, judgement, { notes: [], rules: this.#shownRules });
      countShape(this.cache, judgement, result, at);
      const bounce = this.recorded ? result : this.#recovery.bounced(judgement, result, this.source, turn);
      return { judgement: { ...judgement, result: bounce }, notes: "", tool: "", modes: [], handle: "" };
    }
    if (this.#recovery.streaks.size > 0) this.#recovery.ran(tool, turn);
    const notes = (!silent && this.context.safely(() => this.#notes.notesFor(judgement, modes))) || NO_NOTES;
    const taught = { notes: notes.modes, rules: this.#shownRules };
    const handle = result.outcome === "clean" ? "" : this.context.telemetry.call(at, this.source, judgement, taught);
    return { judgement, notes: notes.text, tool: result.name, modes, handle };
  }

  #tallyOf(tool: KnownTool | undefined, at: number): Tally {
    const known = this.#tallies.get(tool);
    if (known && dayOf(known.at) === dayOf(at) && known.fields.length < MAX_TALLIED_FIELDS) return known;
    if (known || this.#tallies.size >= MAX_TALLIES) this.post();
    if (this.cache.reviewedOn !== dayOf(at)) {
      // A rule whose time ran out while nothing happened retires before this call can count as its latest firing.
      this.context.counters.postAll();
      this.context.reviewRules(this.cache);
    }
    // First, because a long queue is posted on the spot, and that would take the new tally away uncounted.
    this.context.counters.postLater(this);
    const tally = new Tally(tool, at);
    this.#tallies.set(tool, tally);
    return tally;
  }
}
