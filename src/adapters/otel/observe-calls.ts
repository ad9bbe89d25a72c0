import type { Attributes, Meter, ObservableResult } from "@opentelemetry/api";
import type { Telemetry } from "../../telemetry/index.js";
import { modelAttributes } from "./attributes.js";

const OUTCOMES = ["clean", "repaired", "bounced"] as const;

/** One callback for each meter: where two coaches serve one model, a second observation would replace the first. */
const observedBy = new WeakMap<Meter, Set<Telemetry>>();

function observe(sources: Iterable<Telemetry>, result: ObservableResult): void {
  const series = new Map<string, { calls: number; attributes: Attributes }>();
  for (const totals of [...sources].flatMap((source) => [...source.totals()])) {
    for (const outcome of OUTCOMES) {
      const attributes = { ...modelAttributes(totals), "toolcoach.outcome": outcome };
      const id = JSON.stringify(attributes);
      series.set(id, { calls: totals[outcome] + (series.get(id)?.calls ?? 0), attributes });
    }
  }
  for (const { calls, attributes } of series.values()) result.observe(calls, attributes);
}

/** Reads the coach's own totals at each collection, so that a valid call never enters OpenTelemetry's code. */
export function observeCalls(meter: Meter, telemetry: Telemetry): () => void {
  const sources = observedBy.get(meter) ?? new Set();
  if (!observedBy.has(meter)) {
    observedBy.set(meter, sources);
    meter
      .createObservableCounter("toolcoach.calls", { unit: "{call}", description: "Tool calls, by outcome" })
      .addCallback((result) => observe(sources, result));
  }
  sources.add(telemetry);
  return () => sources.delete(telemetry);
}
