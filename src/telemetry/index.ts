import { neutralise } from "../../prompts/neutralise.js";
import { type ProfileKey, profileId } from "../../store/format.js";
import type { LifeEvent } from "../../store/index.js";
import type { Judgement } from "../repair/types.js";
import { bounceEvent, type EventSource, repairEvent, type Taught } from "./call-event.js";
import { eventLog } from "./event-log.js";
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

/** No method throws. */
export interface Telemetry {
  /** Reports a repaired or bounced call. Returns the handle for `recordOutcome`, or "" when there is nothing to record. */
  call(at: number, source: EventSource, judgement: Judgement, taught: Taught): string;
  /** Says how a repaired call ended, which releases its event. An unknown or used handle is ignored. */
  recordOutcome(handle: string, succeeded: boolean | undefined): void;
  /** Reports that a call has bounced in the same way several times in a row. */
  stuck(source: EventSource, judgement: Judgement, bounces: number): void;
  /** Reports an entry in a rule's history, if it is of a kind that events tell of. */
  rule(key: ProfileKey, mode: string, change: LifeEvent["event"]): void;
  /** The same object for the same key: keep it, and bump it for every call. */
  totalsOf(key: ProfileKey): CallTotals;
  totals(): Iterable<Readonly<CallTotals>>;
  /** Hears of each event as it happens, so before a repaired call's tool has run. Returns the function that stops it. */
  watch(listener: EventListener): () => void;
  /** Releases the events that still wait for their tools, and writes the log. Exit does the same. */
  close(): void;
}

const MAX_TOTALS = 500;
const OTHER_MODELS: ProfileKey = { host: "*", endpoint: "*", model: "*" };

function print(event: CoachEvent): void {
  // JSON escapes only some of the characters that a terminal obeys.
  console.error(`toolcoach ${neutralise(JSON.stringify(event), 8000)}`);
}

export function createTelemetry({ now, warn, onEvent, logFile, debug }: TelemetryOptions): Telemetry {
  const log = logFile === undefined ? undefined : eventLog(logFile, warn);
  const watchers = new Set<EventListener>(debug ? [print] : []);
  const waiting = unsettled(deliver);
  const totals = new Map<string, CallTotals>();
  let listenerFailed = false;

  function failed(error: unknown): void {
    if (!listenerFailed)
      warn(
        `An event listener failed, which does not affect tool calls: ${error instanceof Error ? error.message : typeof error}`,
      );
    listenerFailed = true;
  }

  function tell(listener: EventListener, event: CoachEvent): void {
    try {
      const returned = listener(event);
      if (returned instanceof Promise) returned.catch(failed);
    } catch (error) {
      failed(error);
    }
  }

  function deliver(event: CoachEvent): void {
    log?.add(event);
    if (onEvent) tell(onEvent, event);
  }

  function report(build: () => CoachEvent): string {
    const delivers = log !== undefined || onEvent !== undefined;
    if (!delivers && watchers.size === 0) return "";
    try {
      const event = build();
      // A copy, since a watcher may change it.
      for (const watcher of watchers) tell(watcher, structuredClone(event));
      if (delivers && event.type === "repair") return waiting.hold(event);
      deliver(event);
    } catch (error) {
      warn(`An event could not be reported: ${String(error)}`);
    }
    return "";
  }

  function common({ host, endpoint, model }: ProfileKey) {
    return { version: 1, at: now(), host, endpoint, model } as const;
  }

  function totalsOf(key: ProfileKey): CallTotals {
    const { host, endpoint, model } = key;
    const id = profileId(key);
    const known = totals.get(id);
    if (known) return known;
    if (totals.size >= MAX_TOTALS && key !== OTHER_MODELS) return totalsOf(OTHER_MODELS);
    const fresh = { host, endpoint, model, clean: 0, repaired: 0, bounced: 0 };
    totals.set(id, fresh);
    return fresh;
  }

  return {
    call(at, source, judgement, taught) {
      const { result } = judgement;
      return report(() =>
        result.outcome === "bounced"
          ? bounceEvent(at, source, judgement, result, taught.rules)
          : repairEvent(at, source, judgement, taught),
      );
    },
    recordOutcome: waiting.recordOutcome,
    stuck(source, { tool, result }, bounces) {
      if (result.outcome !== "bounced") return;
      const call = { conversation: source.conversation, tool: tool?.name ?? null, fingerprint: result.fingerprint };
      report(() => ({ type: "stuck", ...common(source), ...call, bounces }));
    },
    rule(key, mode, change) {
      if (change !== "graduated" && change !== "reworded" && change !== "retired" && change !== "parked") return;
      report(() => ({ type: "rule", ...common(key), mode, change }));
    },
    totalsOf,
    totals: () => totals.values(),
    watch(listener) {
      watchers.add(listener);
      return () => watchers.delete(listener);
    },
    close() {
      waiting.releaseAll();
      log?.flush();
    },
  };
}
