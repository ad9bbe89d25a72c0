import type { EventWriter, ServerEvent } from "./events.js";
import type { Json } from "./json.js";
import type { Delivery, ModelRequest, Outgoing, Reply, Usage } from "./neutral.js";

/** One HTTP API, as a translation to and from the neutral request and reply. */
export interface Api {
  /** Undefined for a request that cannot be translated. */
  readRequest(body: Json): ModelRequest | undefined;
  writeRequest(body: Json, outgoing: Outgoing): Json;
  streams(body: Json): boolean;

  readAnswer(body: Json): Replies;
  /** Takes one delivery for each reply. Gives `body` itself when nothing changes. */
  writeAnswer(body: Json, deliveries: readonly Delivery[]): Json;
  /** An answer with one reply that says nothing, to carry a call that was read from an error. */
  blankAnswer(model: string): Json;

  readonly framing: "sse" | "ndjson";
  /** Begins the client's stream, and gives the function that begins to read each of the server's. */
  stream(out: EventWriter, model: string): (show: ShowProse) => StreamReader;
  /** An error as this API's clients expect one in a stream. */
  errorEvent(error: Json): { readonly name?: string; readonly data: Json };
}

export interface Replies {
  /** More than one only where the request asked for several. */
  readonly replies: readonly Reply[];
  readonly usage: Usage;
}

/** Takes the next piece of a reply's text, and gives the prose that the host may have now. */
export type ShowProse = (delta: string, reply?: number) => string;

/** Reads one answer's events. It passes prose and thinking on at once, and holds calls and the closing events. */
export interface StreamReader {
  /** Returns "over" after the answer's last event, and "failed" after an error event, which it does not pass on. */
  read(event: ServerEvent, payload: Json): "over" | "failed" | undefined;
  /** What it means if the stream closes here with no last event. `swallowed`: the server hid an error of its own. */
  ifClosed(): "over" | "swallowed" | undefined;
  /** True where `[DONE]` is the last event. */
  readonly endsAtDone?: boolean;
  end(): Replies;
  /** Sends what was held and ends the client's stream. `extra` joins the closing event. */
  deliver(deliveries: readonly Delivery[], extra: Json): void;
  /** The error event without any call that nobody has judged, where it can hold some. */
  withoutCalls?(error: Json): Json;
}
