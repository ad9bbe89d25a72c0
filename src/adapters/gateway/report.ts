import { neutralise } from "../../../prompts/neutralise.js";
import { type Attempt, callsOf } from "../../exchange/attempt.js";
import type { JudgedCall } from "../../exchange/judge.js";
import { printable } from "../../health/words.js";

export interface CallReport {
  /** The host's name for it. A name that the model made up is left out. */
  readonly tool: string | undefined;
  readonly outcome: "clean" | "repaired" | "bounced";
  readonly modes: readonly string[];
}

/** What became of one request. It holds no header, path, query, message or argument. */
export interface RequestReport {
  /** The first that applies. */
  readonly outcome: "failed" | "cancelled" | "retried" | "changed" | "unchanged";
  /** "other" for a request that asks for no reply of a model. */
  readonly api: string;
  readonly model: string | undefined;
  /** Its origin. */
  readonly upstream: string | undefined;
  readonly status: number;
  readonly ms: number;
  /** The server got lessons, notes or healed calls. */
  readonly rewritten: boolean;
  readonly calls: readonly CallReport[];
  /** How many of them the model wrote as text. */
  readonly fromText: number;
  /** The way in which each further request asked. */
  readonly retries: readonly string[];
  /** Our own words, never the server's, which may quote the request. */
  readonly error: string | undefined;
}

/** Filled in as a request goes its way. */
export interface Trace {
  api?: string | undefined;
  model?: string | undefined;
  upstream?: string | undefined;
  rewritten?: boolean | undefined;
  attempts?: readonly Attempt[] | undefined;
  error?: string | undefined;
}

export interface Ending {
  /** Undefined when the client left before it had one. */
  readonly status: number | undefined;
  readonly finished: boolean;
  readonly ms: number;
}

/** What nginx logs for a client that did not wait. */
const CLIENT_LEFT = 499;

function callReportOf({ judgement }: JudgedCall): CallReport[] {
  if (!judgement) return [];
  const { result, tool } = judgement;
  const modes = result.outcome === "bounced" ? [] : [...new Set(result.repairs.map(({ mode }) => mode))];
  return [{ tool: tool && neutralise(tool.name), outcome: result.outcome, modes }];
}

function failureIn(attempts: readonly Attempt[]): string | undefined {
  const last = attempts.at(-1);
  const failure = last?.answer.failure;
  if (failure?.tooLong) return "The prompt is longer than the model's context.";
  if (failure?.parser) return last && callsOf(last).length > 0 ? undefined : "The server could not parse a tool call.";
  return failure && (failure.status ? `The server answered ${failure.status}.` : "The reply broke off.");
}

function outcomeOf(report: Omit<RequestReport, "outcome">, { status = 0, finished }: Ending): RequestReport["outcome"] {
  const { error, retries, rewritten, fromText, calls } = report;
  if (error || status >= 400) return "failed";
  if (!finished) return "cancelled";
  if (retries.length > 0) return "retried";
  return rewritten || fromText > 0 || calls.some(({ outcome }) => outcome !== "clean") ? "changed" : "unchanged";
}

export function reportOf(trace: Trace, ending: Ending): RequestReport {
  const { api = "other", model, upstream, rewritten = false, attempts = [] } = trace;
  const calls = attempts.flatMap(callsOf);
  const report = {
    api,
    model: model ? printable(model) : undefined,
    upstream,
    status: ending.status ?? CLIENT_LEFT,
    ms: Math.round(ending.ms),
    rewritten,
    calls: calls.flatMap(callReportOf),
    fromText: calls.filter(({ native }) => !native).length,
    retries: attempts.flatMap(({ retry }) => retry?.way ?? []),
    error: trace.error ?? failureIn(attempts),
  };
  return { outcome: outcomeOf(report, ending), ...report };
}
