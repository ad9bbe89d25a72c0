import { writeExact } from "../../repair/syntax/exact-json.js";
import { type Json, parseRecord } from "./json.js";
import { withoutMarkers } from "./marker.js";

type Body = string | Buffer;

/** A request's body, less its repair markers. */
export interface ParsedBody {
  /** Undefined when it is no JSON object. */
  readonly json: Json | undefined;
  /** A later body may be given the same objects for the messages and tools that it repeats. */
  readonly reused: boolean;
  /** Writes `json`, which gives the body itself unless it had markers, or a copy-on-write edit of `json`. */
  write(edited: Json | undefined): Body;
}

/** `again` is true for a body that was sent, and that a retry adds to. */
export type BodyParser = (body: Body, again: boolean) => ParsedBody;

export function unmarked(body: Body): Body {
  const received = body.toString();
  const text = withoutMarkers(received);
  return text === received ? body : text;
}

export function parseWhole(body: Body): ParsedBody {
  const unchanged = unmarked(body);
  const json = parseRecord(unchanged.toString());
  return { json, reused: false, write: (edited) => (edited === json ? unchanged : writeExact(edited)) };
}
