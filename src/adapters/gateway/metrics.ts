import { Counter, collectDefaultMetrics, Histogram, Registry } from "prom-client";
import type { RequestReport } from "./report.js";

const MAX_MODELS = 100;
const SECONDS = [0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120, 300, 600];

export interface Metrics {
  observe(report: RequestReport): void;
  page(): Promise<Response>;
}

/** Every label but `model` comes from a closed set or from the operator's configuration. */
export function createMetrics(): Metrics {
  const register = new Registry();
  collectDefaultMetrics({ register });
  // These are gauges, and Prometheus keeps the ending `_total` for counters.
  for (const kind of ["handles", "requests", "resources"]) register.removeSingleMetric(`nodejs_active_${kind}_total`);

  const registers = [register];
  const counter = (name: string, help: string, labelNames: string[]) =>
    new Counter({ name: `toolcoach_${name}_total`, help, labelNames: ["upstream", "model", ...labelNames], registers });
  const requests = counter("requests", "Requests from clients.", ["api", "status", "outcome"]);
  const calls = counter("tool_calls", "Tool calls that the model made, in any attempt.", ["outcome"]);
  const repairs = counter("repairs", "Repaired calls, by each mode that they needed.", ["mode"]);
  const retries = counter("retries", "Further requests that the gateway made.", ["way"]);
  const duration = new Histogram({
    name: "toolcoach_request_duration_seconds",
    help: "From a client's request to the end of its answer.",
    labelNames: ["upstream", "model"],
    buckets: SECONDS,
    registers,
  });

  const models = new Set<string>();
  /** A name takes a place only once a server has answered to it, so that mistyped ones do not use them up. */
  function labelOf({ model, status }: RequestReport): string {
    if (model && status < 300 && models.size < MAX_MODELS) models.add(model);
    return !model ? "" : models.has(model) ? model : "(other)";
  }

  return {
    observe(report) {
      const { upstream = "", api, status, outcome } = report;
      const source = { upstream, model: labelOf(report) };
      requests.inc({ ...source, api, status, outcome });
      duration.observe(source, report.ms / 1000);
      for (const way of report.retries) retries.inc({ ...source, way });
      for (const { outcome, modes } of report.calls) {
        calls.inc({ ...source, outcome });
        for (const mode of modes) repairs.inc({ ...source, mode });
      }
    },
    page: async () => new Response(await register.metrics(), { headers: { "content-type": register.contentType } }),
  };
}
