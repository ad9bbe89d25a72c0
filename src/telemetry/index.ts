import { neutralise } from "../../prompts/neutralise.js";
import { type ProfileKey, profileId } from "../../store/format.js";
import type { LifeEvent } from "../../store/index.js";
import type { Judgement } from "../repair/types.js";
import { bounceEvent, type EventSource, repairEvent, type Taught } from "./call-event.js";
import { type EventLog, eventLog } from "./event-log.js";
import type { CoachEvent } from "./events.js";
import { unsettled } from "./unsettled.js";

export type { EventSource, Taught } from "./call-event.js";
export type { BounceEvent, CoachEvent, RepairEvent, RuleEvent, StuckEvent } from "./events.js";

export type EventListener = (event: CoachEvent) => unknown;

export interface TelemetryOptions {
  readonly now: () => number;
  readonly warn: (message: string) => void;
  readonly onEvent?: EventListener | undefined;
  /** Undefined turns the log off. */
  readonly logFile?: string | undefined;
  /** Prints each event to standard error. */
  readonly debug: boolean;
}

/** One model's calls in this process, which metrics read when they are collected. */
export interface CallTotals extends ProfileKey {
  clean: number;
  repaired: number;
  bounced: number;
}

const MAX_TOTALS = 500;
const OTHER_MODELS: ProfileKey = { host: "*", endpoint: "*", model: "*" };

function print(event: CoachEvent): void {
  // JSON escapes only some of the characters that a terminal obeys.
  console.error(`toolcoach ${neutralise(JSON.stringify(event), 8000)}`);
}

/** No method throws. */
export class Telemetry {
  readonly #log: EventLog | undefined;
  readonly #watchers = new Set<EventListener>();
  readonly #waiting = unsettled((event) => this.#deliver(event));
  readonly #totals = new Map<string, CallTotals>();
  #listenerFailed = false;

  /** Says how a repaired call ended, which releases its event. An unknown or used handle is ignored. */
  readonly recordOutcome = this.#waiting.recordOutcome;

  constructor(private readonly options: TelemetryOptions) {
    this.#log = options.logFile === undefined ? undefined : eventLog(options.logFile, options.warn);
    if (options.debug) this.watch(print);
  }

  /** Reports a repaired or bounced call. Returns the handle for `recordOutcome`, or "" when there is nothing to record. */
  call(at: number, source: EventSource, judgement: Judgement, taught: Taught): string {
    const { result } = judgement;
    return this.#report(() =>
      result.outcome === "bounced"
        ? bounceEvent(at, source, judgement, result, taught.rules)
        : repairEvent(at, source, judgement, taught),
    );
  }

  /** Reports that a call has bounced in the same way several times in a row. */
  stuck(source: EventSource, { tool, result }: Judgement, bounces: number): void {
    if (result.outcome !== "bounced") return;
    const call = { conversation: source.conversation, tool: tool?.name ?? null, fingerprint: result.fingerprint };
    this.#report(() => ({ type: "stuck", ...this.#common(source), ...call, bounces }));
  }

  /** Reports an entry in a rule's history, if it is of a kind that events tell of. */
  rule(key: ProfileKey, mode: string, change: LifeEvent["event"]): void {
    if (change !== "graduated" && change !== "reworded" && change !== "retired" && change !== "parked") return;
    this.#report(() => ({ type: "rule", ...this.#common(key), mode, change }));
  }

  /** The same object for the same key: keep it, and bump it for every call. */
  totalsOf(given: ProfileKey): CallTotals {
    const key = this.#totals.size < MAX_TOTALS || this.#totals.has(profileId(given)) ? given : OTHER_MODELS;
    const totals = this.#totals.get(profileId(key)) ?? { ...key, clean: 0, repaired: 0, bounced: 0 };
    this.#totals.set(profileId(key), totals);
    return totals;
  }

  totals(): Iterable<Readonly<CallTotals>> {
    return this.#totals.values();
  }

  /** Hears of each event as it happens, so before a repaired call's tool has run. Returns the function that stops it. */
  watch(listener: EventListener): () => void {
    this.#watchers.add(listener);
    return () => this.#watchers.delete(listener);
  }

  /** Releases the events that still wait for their tools, and writes the log. Exit does the same. */
  close(): void {
    this.#waiting.releaseAll();
    this.#log?.flush();
  }

  #common({ host, endpoint, model }: ProfileKey) {
    return { version: 1, at: this.options.now(), host, endpoint, model } as const;
  }

  #report(build: () => CoachEvent): string {
    const delivers = this.#log !== undefined || this.options.onEvent !== undefined;
    if (!delivers && this.#watchers.size === 0) return "";
    try {
      const event = build();
      // A copy, since a watcher may change it.
      for (const watcher of this.#watchers) this.#tell(watcher, structuredClone(event));
      if (delivers && event.type === "repair") return this.#waiting.hold(event);
      this.#deliver(event);
    } catch (error) {
      this.options.warn(`An event could not be reported: ${String(error)}`);
    }
    return "";
  }

  #deliver(event: CoachEvent): void {
    this.#log?.add(event);
    if (this.options.onEvent) this.#tell(this.options.onEvent, event);
  }

  #tell(listener: EventListener, event: CoachEvent): void {
    const failed = (error: unknown) => {
      const cause = error instanceof Error ? error.message : typeof error;
      if (!this.#listenerFailed)
        this.options.warn(`An event listener failed, which does not affect tool calls: ${cause}`);
      this.#listenerFailed = true;
    };
    try {
      const returned = listener(event);
      if (returned instanceof Promise) returned.catch(failed);
    } catch (error) {
      failed(error);
    }
  }
}
