import type { CallReport, RequestReport } from "../../adapters/gateway/index.js";
import { counted, listed } from "../../health/words.js";

const MAX_CALLS = 20;
/** A reader that has stopped reading costs lines, and not the gateway's memory. */
const MAX_UNREAD_BYTES = 1024 * 1024;

const nameOf = ({ tool = "a made-up tool", modes }: CallReport) =>
  tool + (modes.length ? ` (${modes.join(", ")})` : "");

function textLine(report: RequestReport, at: Date): string {
  const { outcome, status, ms, model, upstream, rewritten, calls, fromText, retries, error } = report;
  const named = (kind: CallReport["outcome"]) => {
    const names = calls.filter((call) => call.outcome === kind).map(nameOf);
    return names.length > 0 && `${kind} ${listed([...new Set(names)], 3)}`;
  };
  const details = [
    rewritten && "request rewritten",
    fromText > 0 && `${counted(fromText, "call")} read from text`,
    named("bounced"),
    retries.length > 0 && `asked again (${retries.join(", ")})`,
    named("repaired"),
    outcome === "failed" && upstream,
    error,
  ];
  const head = [at.toTimeString().slice(0, 8), outcome.padEnd(9), status, `${(ms / 1000).toFixed(1)}s`, model];
  return `${head.join(" ")}  ${details.filter(Boolean).join("; ")}`.trimEnd();
}

function jsonLine(report: RequestReport, at: Date): string {
  const calls = report.calls.filter(({ outcome }) => outcome !== "clean").slice(0, MAX_CALLS);
  return JSON.stringify({ time: at, level: report.outcome === "failed" ? "error" : "info", ...report, calls });
}

/** Writes a line for each request that did not simply pass: for a person on a terminal, and otherwise as JSON. */
export function requestLog(out: NodeJS.WriteStream): (report: RequestReport) => void {
  // Other commands end when their reader does. A gateway goes on without its log.
  out.removeAllListeners("error").on("error", () => {});
  const lineOf = out.isTTY ? textLine : jsonLine;
  return (report) => {
    if (report.outcome === "unchanged" || out.writableLength > MAX_UNREAD_BYTES) return;
    out.write(`${lineOf(report, new Date())}\n`);
  };
}
