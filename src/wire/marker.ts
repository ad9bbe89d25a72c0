import { isRecord } from "../../registry/index.js";
import { type Json, record, without } from "./json.js";
import type { CallPart, Delivery, Part } from "./neutral.js";
import { isCall } from "./parts.js";

/** The field that tells the application about a call's repairs. */
export function markerOf({ repairs = [] }: CallPart): Json {
  return repairs.length === 0 ? {} : { toolcoach: { repairs: repairs.map(({ mode, path }) => ({ mode, path })) } };
}

export function withMarkers(delivery: Delivery): Delivery {
  const marked = (part: Part) =>
    isCall(part) && part.repairs ? { ...part, source: { ...record(part.source), ...markerOf(part) } } : part;
  return { ...delivery, parts: delivery.parts.map(marked) };
}

/** The fields that lead from a request to its calls. None leads into a call's arguments or a tool's output. */
const TO_CALLS: Readonly<Record<string, readonly string[]>> = {
  body: ["messages", "input"],
  messages: ["content", "tool_calls"],
  tool_calls: ["function"],
};

/** Clients send a call back as they got it, and strict servers refuse a field that they do not know. */
export function withoutMarkers<Value>(value: Value, field = "body"): Value {
  if (Array.isArray(value)) {
    const items = value.map((item) => withoutMarkers(item, field));
    return items.every((item, index) => item === value[index]) ? value : (items as Value);
  }
  if (!isRecord(value)) return value;
  let result: Json = field !== "body" && record(value.toolcoach).repairs ? without(value, "toolcoach") : value;
  for (const key of TO_CALLS[field] ?? []) {
    const inner = withoutMarkers(value[key], key);
    if (inner !== value[key]) result = { ...result, [key]: inner };
  }
  return result as Value;
}
