import type { Attributes, Meter } from "@opentelemetry/api";
import type { Telemetry } from "../../telemetry/index.js";
import { modelAttributes } from "./attributes.js";

const OUTCOMES = ["clean", "repaired", "bounced"] as const;

type Series = Map<string, { readonly calls: number; readonly attributes: Attributes }>;

interface Observed {
  readonly running: Set<Telemetry>;
  /** The last totals of stopped coaches, since a counter must never fall. */
  readonly stopped: Series;
}

/** One callback for each meter: where two coaches serve one model, a second observation would replace the first. */
const observedBy = new WeakMap<Meter, Observed>();

function addTo(series: Series, telemetry: Telemetry): Series {
  for (const totals of telemetry.totals()) {
    for (const outcome of OUTCOMES) {
      const attributes = { ...modelAttributes(totals), "toolcoach.outcome": outcome };
      const id = JSON.stringify(attributes);
      series.set(id, { calls: totals[outcome] + (series.get(id)?.calls ?? 0), attributes });
    }
  }
  return series;
}

function startObserving(meter: Meter): Observed {
  const observed: Observed = { running: new Set(), stopped: new Map() };
  observedBy.set(meter, observed);
  meter
    .createObservableCounter("toolcoach.calls", { unit: "{call}", description: "Tool calls, by outcome" })
    .addCallback((result) => {
      const series = [...observed.running].reduce(addTo, new Map(observed.stopped));
      for (const { calls, attributes } of series.values()) result.observe(calls, attributes);
    });
  return observed;
}

/** Reads the coach's own totals at each collection, so that a valid call never enters OpenTelemetry's code. */
export function observeCalls(meter: Meter, telemetry: Telemetry): () => void {
  const { running, stopped } = observedBy.get(meter) ?? startObserving(meter);
  running.add(telemetry);
  return () => {
    if (running.delete(telemetry)) addTo(stopped, telemetry);
  };
}
