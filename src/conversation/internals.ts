import type { ProfileCache } from "../counters/profile-cache.js";
import type { ModelAddress } from "../counters/profile-key.js";
import type { Judgement, JudgeOptions, Tool, Toolset } from "../repair/types.js";
import type { ExampleTurns, LostTurn, Places, Teaching, ToolOutcome } from "../teaching/index.js";
import type { Telemetry } from "../telemetry/index.js";
import type { PrimerVariant } from "../text/index.js";
import type { FaultyCall } from "./faulty-calls.js";
import type { Counted, CountOptions, Pending } from "./state.js";

/** What the adapters and the command need from a coach, beyond its public methods. */
export interface CoachInternals {
  /** False when the kill switch for everything is on: adapters then pass traffic through untouched. */
  readonly enabled: boolean;
  readonly telemetry: Telemetry;
  now(): number;
  /** Reports a problem once. */
  warn(message: string): void;
  /** Cheap for a known id, so adapters call it for every request. Never rejects because of the store. */
  open(options: RequestOptions): Promise<RequestContext>;
  /** Expiring state, kept apart from the profiles, that survives a restart. Undefined when the store failed. */
  recall(keys: readonly string[]): Promise<(string | undefined)[] | undefined>;
  /** The first value written for a key wins. Visible to `recall` at once; the store is written off the call path. */
  remember(key: string, value: string): void;
  /** Resolves when what was remembered so far has reached the store, or has failed to. */
  remembered(): Promise<void>;
  /** From now on, `listener` hears of each faulty call that an adapter counts. It replaces any earlier one. */
  onFaultyCall(listener: (faulty: FaultyCall) => void): void;
  /** Writes the counts now. False when the store would not take them. */
  saved(): Promise<boolean>;
  /** Stores the verdict of `toolcoach probe`, or clears it. Rejects when the store would not take it. */
  setProbe(model: ModelAddress, verdict: ProbeVerdict | undefined): Promise<void>;
  getProbe(model: ModelAddress): Promise<(ProbeVerdict & { readonly at: number; readonly stale: boolean }) | undefined>;
}

export interface RequestOptions extends ModelAddress {
  readonly tools: readonly Tool[];
  readonly id?: string | undefined;
  /** A hash of the caller's credential. Callers who give the same id still have conversations of their own. */
  readonly caller?: string | undefined;
  /** Stands for how the history begins. When it changes under one id, as after compaction, lessons are made afresh. */
  readonly opening?: string | undefined;
  /** The request only measures a prompt, so it begins no conversation and takes no place in a trial. */
  readonly preview?: boolean | undefined;
  /** True where there can be no control group (MCP): only configured lessons are shown, and no trial is fed. */
  readonly unruled?: boolean | undefined;
  /** True for recorded traffic, whose model saw none of our notes or bounces either. Implies `unruled`. */
  readonly recorded?: boolean | undefined;
}

export type { Counted, CountOptions, ExampleTurns, LostTurn, Pending, PrimerVariant, Teaching, ToolOutcome };

export type ProbeVerdict =
  { readonly calls: "native" | "extract" | "none" } | { readonly calls: "protocol"; readonly variant: PrimerVariant };

export type TextSetting =
  { readonly mode: "auto" | "off" | "extract" } | { readonly mode: "protocol"; readonly variant: PrimerVariant };

/** One request of a conversation, as an adapter sees it. */
export interface RequestContext {
  readonly toolset: Toolset;
  /** The conversation begins with this request: the store answered, and had no record of it. */
  readonly isNew: boolean;
  /** Carries the repair kill switch. */
  readonly judgeOptions: JudgeOptions;
  /** Frozen for the conversation, like the rules. */
  readonly textCalls: TextSetting;
  /** What to add to this request: the same on every turn. Asking puts the conversation in its trials. */
  lessons(places: Places): Teaching;
  /** The server took the request only without example turns. From now on, `lessons` gives them as text. */
  refuseTurns(): void;
  /**
   * The judgement itself or, for a call that holds a shown example's value, a bounce with the reason "copied-example",
   * which must never reach the host. `seen` are the host's prompt, users' messages and tools' results, if all are known.
   */
  refuseCopy(judgement: Judgement, sentArguments: unknown, seen?: readonly string[]): Judgement;
  /** Counts a reply that should have held a call. It is charged to the tool of the next good call. */
  countLostTurn(kind: LostTurn): void;
  /** False under the kill switch for notes. */
  readonly notes: boolean;
  /** For counts and decisions that only an adapter sees. */
  readonly cache: ProfileCache;
  /** Gives a conversation that was opened without an id the id by which it will be resumed. */
  bindId(id: string): void;
  /** Whether another conversation of this caller already has the id. */
  isIdTaken(id: string): Promise<boolean>;
  /** Counts one fresh call from the model. A bounce's message escalates when it repeats. */
  countCall(judgement: Judgement, options?: CountOptions): Counted;
  /** Counts how a call ended, and returns any guidance line for the model. Call it once per call. */
  recordOutcome(pending: Pending, outcome: ToolOutcome): string;
  /** The same line for a result in a history, uncounted. `previous` is `failureOf` the call before it. */
  guidance(outcome: ToolOutcome, previous: string | undefined): string;
}
