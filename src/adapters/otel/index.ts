import { type MeterProvider, metrics, trace } from "@opentelemetry/api";
import { type Coach, internalsOf } from "../../coach/create-coach.js";
import type { CoachEvent } from "../../telemetry/index.js";
import { spanEventAttributes, toolAttributes } from "./attributes.js";
import { observeCalls } from "./observe-calls.js";

export interface InstrumentOptions {
  /** Default: the global one, which must be registered by now. */
  readonly meterProvider?: MeterProvider | undefined;
}

/**
 * Reports a coach's counters to OpenTelemetry, and adds its events to the active span. Returns the function that stops it.
 *
 * @example
 * const coach = createCoach();
 * instrumentCoach(coach);
 */
export function instrumentCoach(coach: Coach, { meterProvider = metrics }: InstrumentOptions = {}): () => void {
  const { telemetry } = internalsOf(coach);
  const meter = meterProvider.getMeter("toolcoach");
  const counter = (name: string, unit: string, description: string) => meter.createCounter(name, { unit, description });
  const repairs = counter("toolcoach.repairs", "{call}", "Repaired calls, once for each mode that they needed");
  const bounces = counter("toolcoach.bounces", "{call}", "Bounced calls, by reason");
  const stuck = counter("toolcoach.stuck", "{event}", "Times that a model kept sending a call that bounces");
  const ruleChanges = counter(
    "toolcoach.rule.changes",
    "{change}",
    "Rules that graduated, retired or otherwise changed",
  );

  function count(event: CoachEvent): void {
    const attributes = toolAttributes(event);
    if (event.type === "bounce") bounces.add(1, { ...attributes, "toolcoach.bounce.reason": event.reason });
    else if (event.type === "stuck") stuck.add(1, attributes);
    else if (event.type === "rule") ruleChanges.add(1, spanEventAttributes(event));
    else {
      for (const mode of new Set(event.repairs.map((repair) => repair.mode))) {
        repairs.add(1, { ...attributes, "toolcoach.mode": mode });
      }
    }
  }

  const stopListening = telemetry.watch((event) => {
    count(event);
    trace.getActiveSpan()?.addEvent(`toolcoach.${event.type}`, spanEventAttributes(event));
  });

  const stopObserving = observeCalls(meter, telemetry);
  return () => {
    stopListening();
    stopObserving();
  };
}
