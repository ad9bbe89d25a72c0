import { dayOf } from "../../store/index.js";
import { countFaults, countShape, type Incident, withStorableName } from "../counters/fault-rows.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { subjectOf, Tally } from "../counters/tally.js";
import type { Judgement, KnownTool } from "../repair/types.js";
import { type CostlyFault, costlyFaultsIn, isTeachable, type LostTurn } from "../teaching/index.js";
import type { Context } from "./context.js";
import { LessonDrafts } from "./lesson-drafts.js";
import { areSiblings, type Turn } from "./recovery.js";
import type { TrialAssignment } from "./trial-assignment.js";

/** Past either of these, the tallies are posted at once instead of at the next flush. */
const MAX_TALLIES = 100;
const MAX_TALLIED_FIELDS = 64;
const MAX_OPEN_INCIDENTS = 8;

/** A bounce or a lost turn that no good call has followed yet. */
interface OpenIncident extends Incident {
  /** Undefined for a made-up name or a lost turn. */
  readonly tool: string | undefined;
  readonly turn: Turn;
  /** False while the host may still accept the call. */
  refused: boolean;
}

/** Counts one conversation's calls and faults, for the profile and for the trials that it is in. */
export class CallCounter {
  readonly #tallies = new Map<KnownTool | undefined, Tally>();
  readonly #drafts: LessonDrafts;
  #open: OpenIncident[] = [];

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
    private readonly trials: TrialAssignment,
    private readonly hasNoted: (tool: KnownTool | undefined, subject: string) => boolean,
  ) {
    this.#drafts = new LessonDrafts(context, cache);
  }

  /** A faultless call's path, which needs no clock. False means that the call needs `count` instead. */
  countClean(tool: KnownTool | undefined): boolean {
    const tally = this.#open.length === 0 ? this.#tallies.get(tool) : undefined;
    if (tally) tally.clean++;
    return tally !== undefined;
  }

  /** Returns the faults of the earlier attempts that this call, if it can run, has put right. */
  count(judgement: Judgement, modes: readonly string[], turn: Turn, handed: boolean, at: number): CostlyFault[] {
    const { result, tool } = judgement;
    const overcome = tool && result.outcome !== "bounced" ? this.#close(tool, turn, at) : [];
    const faults = costlyFaultsIn(judgement);
    const own = tool && faults.some(isTeachable) ? [subjectOf(tool.name)] : [];
    const tally = this.#tallyOf(tool, at);
    tally.count(judgement);
    this.#fire(tally, [...modes, ...own], at);
    if (faults.length === 0) return overcome;

    // A fault's row says after how many calls it came.
    this.post();
    const storable = faults.map((fault) => withStorableName(this.cache, fault, at));
    const incident = { at, faults: storable, costRequest: result.outcome === "bounced" };
    countFaults(this.cache, tool?.name ?? "", incident);
    if (result.outcome === "bounced") {
      countShape(this.cache, judgement, result, at);
      this.#keepOpen({ ...incident, tool: tool?.name, turn, refused: !handed });
      if (!handed) this.fail();
      if (!handed && tool && own.length > 0) this.#refuse(tool.name, at);
    }
    if (tool) this.#drafts.draftLater(tool);
    return overcome;
  }

  /** Charges the made-up name that was just refused to the tool that it resembles. A good call may never follow. */
  chargeMadeUpName(tool: KnownTool, at: number): void {
    const incident = this.#open.pop();
    if (!incident) return;
    this.#open.push({ ...incident, tool: tool.name });
    this.#charge(tool, incident, at);
  }

  countLostTurn(kind: LostTurn, at: number): void {
    const incident = { at, faults: [{ kind, path: "" }], costRequest: true };
    countFaults(this.cache, "", incident);
    this.#keepOpen({ ...incident, tool: undefined, turn: undefined, refused: true });
    this.fail(true);
  }

  /** Counts what the host made of a bounced call that it was handed. `tool` is "" for a name that was not offered. */
  countHanded(tool: string, failed: boolean, at: number): void {
    if (tool !== "" && failed) this.#refuse(tool, at);
    const incident = this.#open.find((each) => !each.refused && (each.tool ?? "") === tool);
    if (incident && failed) incident.refused = true;
    if (!incident || failed) return;
    // The host has tools and leniencies that its request does not show, so this cost nothing.
    this.#open = this.#open.filter((each) => each !== incident);
    countFaults(this.cache, tool, incident, -1);
    if (tool !== "") countFaults(this.cache, tool, { ...incident, costRequest: false });
  }

  /** Tells the trials of a bounce, a tool's failure or a lost turn. */
  fail(isLostTurn = false): void {
    if (!this.trials.awaitsFailure) return;
    this.post();
    this.trials.fail(isLostTurn);
  }

  post(): void {
    const tallies = [...this.#tallies.values()];
    this.#tallies.clear();
    for (const tally of tallies) {
      tally.post(this.cache, (subject) => this.hasNoted(tally.tool, subject));
      this.trials.count(tally);
    }
  }

  #keepOpen(incident: OpenIncident): void {
    this.#open = [...this.#open.slice(1 - MAX_OPEN_INCIDENTS), incident];
  }

  #charge(tool: KnownTool, incident: OpenIncident, at: number): void {
    const tally = this.#tallyOf(tool, at);
    tally.charged++;
    this.#fire(tally, [subjectOf(tool.name)], at);
    if (incident.refused) this.#refuse(tool.name, at);
    this.post();
    countFaults(this.cache, "", incident, -1);
    countFaults(this.cache, tool.name, incident);
    this.#drafts.draftLater(tool);
  }

  /** A lost turn, or a made-up name that resembles no tool, is charged to the tool of the next good call. */
  #close(tool: KnownTool, turn: Turn, at: number): CostlyFault[] {
    const closed = this.#open.filter((each) => (each.tool ?? tool.name) === tool.name && !areSiblings(each.turn, turn));
    this.#open = this.#open.filter((each) => !closed.includes(each));
    for (const incident of closed.filter((each) => each.tool === undefined && each.faults.some(isTeachable))) {
      this.#charge(tool, incident, at);
    }
    return closed.flatMap(({ faults }) => faults);
  }

  #fire(tally: Tally, subjects: readonly string[], at: number): void {
    for (const subject of subjects) tally.fire(subject, at);
    const firsts = subjects.filter((subject) => this.trials.awaitsFault(subject));
    if (firsts.length > 0) this.post();
    for (const subject of firsts) this.trials.fault(subject);
  }

  #refuse(tool: string, at: number): void {
    this.cache.add("modeDay", [String(dayOf(at)), subjectOf(tool)], { refused: 1 });
  }

  #tallyOf(tool: KnownTool | undefined, at: number): Tally {
    const known = this.#tallies.get(tool);
    if (known && dayOf(known.at) === dayOf(at) && known.fields.size < MAX_TALLIED_FIELDS) return known;
    if (known || this.#tallies.size >= MAX_TALLIES) this.post();
    if (this.cache.reviewedOn !== dayOf(at)) {
      // A lesson whose time ran out while nothing happened retires before this call can count as its latest fault.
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
