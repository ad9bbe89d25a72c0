import type { ShownCall } from "../core/index.js";
import type { Json } from "./json.js";

const KEY = '"toolcoach"';
// A quote inside a JSON string is escaped, so this matches only a real key, wherever a client has copied it to.
const FIELD = String.raw`"toolcoach"\s*:\s*\{\s*"repairs"\s*:\s*\[[^"\]]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"\]]*)*\]\s*\}`;
const LATER_FIELD = new RegExp(String.raw`,\s*${FIELD}`, "g");
const FIRST_FIELD = new RegExp(String.raw`\{\s*${FIELD}\s*,?`, "g");

export function markerOf({ repairs }: ShownCall): Json {
  return repairs.length === 0 ? {} : { toolcoach: { repairs: repairs.map(({ mode, path }) => ({ mode, path })) } };
}

/** Clients send a call back as they got it, and strict servers refuse a field that they do not know. */
export function withoutMarkers(body: string): string {
  return body.includes(KEY) ? body.replace(LATER_FIELD, "").replace(FIRST_FIELD, "{") : body;
}
