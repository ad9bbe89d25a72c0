import type { ModelAddress } from "../counters/profile-key.js";
import type { Judgement, JudgeOptions, Tool, ToolCall, Toolset } from "../repair/types.js";
import type { Telemetry } from "../telemetry/index.js";
import type { PrimerVariant } from "../text/index.js";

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
  /** Expiring state, kept apart from the profiles, that survives a restart. Failures read as absent. */
  recall(keys: readonly string[]): Promise<(string | undefined)[]>;
  /** The first value written for a key wins. Visible to `recall` at once; the store is written off the call path. */
  remember(key: string, value: string): void;
  /** Resolves when what was remembered so far has reached the store, or has failed to. */
  remembered(): Promise<void>;
  /** Writes the counts now. False when the store would not take them. */
  saved(): Promise<boolean>;
  /** Stores the verdict of `toolcoach probe`, or clears it. Rejects when the store would not take it. */
  setProbe(model: ModelAddress, verdict: ProbeVerdict | undefined): Promise<void>;
  getProbe(model: ModelAddress): Promise<(ProbeVerdict & { readonly at: number; readonly stale: boolean }) | undefined>;
}

export interface RequestOptions extends ModelAddress {
  readonly tools: readonly Tool[];
  readonly id?: string | undefined;
  /** True when the model never sees the rules (recorded traffic, MCP), so its calls feed no trial. */
  readonly unruled?: boolean | undefined;
  /** True for recorded traffic, whose model saw none of our notes or bounces either. Implies `unruled`. */
  readonly recorded?: boolean | undefined;
}

export type { PrimerVariant };

export type ProbeVerdict =
  { readonly calls: "native" | "extract" | "none" } | { readonly calls: "protocol"; readonly variant: PrimerVariant };

export type TextSetting =
  { readonly mode: "off" | "extract" } | { readonly mode: "protocol"; readonly variant: PrimerVariant };

/** One request of a conversation, as an adapter sees it. Its calls are one reply's, until a "retry" is counted. */
export interface RequestContext {
  readonly toolset: Toolset;
  /** How to judge old calls without counting them: carries the repair kill switch. */
  readonly judgeOptions: JudgeOptions;
  /** Frozen for the conversation, like the rules. */
  readonly textCalls: TextSetting;
  systemPrompt(base: string): string;
  /** Gives a conversation that was opened without an id the id by which it will be resumed. */
  bindId(id: string): void;
  /** Judges and counts one fresh call from the model. A bounce's message escalates when it repeats. */
  review(call: ToolCall, options?: JudgeOptions): Review;
  /** Counts how a reviewed call ended, and returns any guidance line for the model. Call it once per call. */
  recordOutcome(ticket: string, outcome: ToolOutcome): string;
  /** Counts something that only an adapter sees. */
  count(what: "retry" | "textLeak" | "textParsed" | "textParseFailure"): void;
}

export interface Review {
  readonly judgement: Judgement;
  /** The `<repair_note>` lines to put before the tool's result, or "". */
  readonly notes: string;
  /** Value-free text for `recordOutcome`, which may happen in another process. */
  readonly ticket: string;
}

export interface ToolOutcome {
  /** Undefined where the protocol has no error flag. */
  readonly failed: boolean | undefined;
  /** The tool's output or error message. */
  readonly text: string;
  /** The arguments that ran, for spotting a repeated failure or an edit that changes nothing. */
  readonly arguments: unknown;
}
