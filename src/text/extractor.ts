import type { Toolset } from "../repair/types.js";
import { readBareReply } from "./bare-reply.js";
import { Cursor } from "./cursor.js";
import type { Found, Reading } from "./dialect.js";
import { readEnvelope } from "./envelope.js";
import type { PrimerVariant } from "./grammar.js";
import { introducesExample } from "./lead-in.js";
import type { Surroundings } from "./surroundings.js";
import { endsThinking, isQuoted, isThinking, START, sentenceGoesOn, stepOverProse } from "./surroundings.js";
import { takeTag } from "./tags.js";

/** Not yet judged. One that was cut off or is malformed is certain to bounce. */
export interface TextCall {
  readonly name: string;
  readonly arguments: string;
  readonly finishReason?: "length";
}

export interface ExtractOptions {
  /** Set when the model was sent our primer. */
  readonly variant?: PrimerVariant | undefined;
  /** The user's messages and the tools' results. An envelope that repeats one of them is not a call. */
  readonly quoted?: readonly string[] | undefined;
}

export interface Extraction {
  readonly prose: string;
  /** The end of the reply, from its first call on, or "". All the prose and then this are exactly the reply. */
  readonly text: string;
  readonly calls: TextCall[];
  /** How many of the calls were cut off or malformed. */
  readonly unreadable: number;
}

export interface Extractor {
  /** Gives the prose that is safe to release now. */
  push(chunk: string): string;
  /** Gives the rest of the prose, and the calls. */
  end(finishReason?: string | null): Extraction;
}

interface Progress {
  readonly surroundings: Surroundings;
  /** Nothing but thinking has come so far, and what follows has not been tried as a reply made only of calls. */
  readonly atReplyStart: boolean;
  readonly thinkingEnded: boolean;
}

interface Step extends Progress {
  readonly calls?: Found[] | undefined;
  /** The chat template opened a thinking block, so everything up to here was thought. */
  readonly wasThinking?: boolean;
}

/** Held text longer than this is read again only when it has grown by a share, which keeps the time linear. */
const ALWAYS_RETRY_UP_TO = 64;
const RETRY_GROWTH = 1.25;
const NOT_JSON = "{?}";

function step(reading: Reading, { surroundings, atReplyStart, thinkingEnded }: Progress): Step {
  const { cursor } = reading;
  const same = { surroundings, atReplyStart: false, thinkingEnded };
  if (atReplyStart) return { ...same, calls: cursor.attempt(() => readBareReply(reading)) };

  const next = cursor.peek();
  // A stray quotation mark in the thoughts must not hide their end.
  const inTheOpen =
    surroundings.inside === undefined || (surroundings.inside.kind === "inline" && surroundings.last === "");
  if (!thinkingEnded && next === "<" && inTheOpen && takeTag(cursor, endsThinking)) {
    return { surroundings: START, atReplyStart: true, thinkingEnded: true, wasThinking: true };
  }
  if (!isQuoted(surroundings) && (next === "<" || next === "[" || (next === "`" && reading.fenced))) {
    const calls = cursor.attempt(() => readEnvelope(reading));
    if (calls) {
      const isExample = introducesExample(surroundings.leadIn) || sentenceGoesOn(cursor, surroundings);
      return { ...same, surroundings: { ...surroundings, spoken: true }, calls: isExample ? undefined : calls };
    }
  }
  const after = stepOverProse(cursor, surroundings);
  const thought = isThinking(surroundings) && !isThinking(after);
  return { surroundings: after, atReplyStart: thought && !after.spoken, thinkingEnded: thinkingEnded || thought };
}

function toCall({ name, text, fault }: Found, toolset: Toolset, finishReason: string | null | undefined): TextCall {
  if (fault === undefined) return { name, arguments: text };
  if (fault === "cut-off" || finishReason === "length") return { name, arguments: "", finishReason: "length" };
  // The model's own text makes the most useful bounce, unless the judge could make a call out of that fragment.
  const { result } = toolset.judge({ name, arguments: text }, { wire: true });
  return { name, arguments: result.outcome === "bounced" && result.reason !== "cut-off" ? text : NOT_JSON };
}

/** Finds the calls in a reply as it streams. */
export function createExtractor(toolset: Toolset, { variant, quoted = [] }: ExtractOptions = {}): Extractor {
  let progress: Progress = { surroundings: START, atReplyStart: true, thinkingEnded: false };
  let held = "";
  let retryAt = 0;
  const readHeld = (): Reading => ({ cursor: new Cursor(held), toolset, fenced: variant === "fenced", bare: false });

  function push(chunk: string): string {
    held += chunk;
    if (held.length < retryAt) return "";
    const reading = readHeld();
    const { cursor } = reading;
    let released = 0;
    let foundCall = false;
    while (released < held.length) {
      const next = step(reading, progress);
      foundCall = next.calls !== undefined && !cursor.starved;
      if (cursor.starved || foundCall) break;
      progress = next;
      released = cursor.at;
    }
    const prose = held.slice(0, released);
    held = held.slice(released);
    // From the first call on, all waits for the end: a later `</think>` would turn it back into prose.
    retryAt = foundCall ? Number.POSITIVE_INFINITY : held.length > ALWAYS_RETRY_UP_TO ? held.length * RETRY_GROWTH : 0;
    return prose;
  }

  function end(finishReason?: string | null): Extraction {
    const reading = readHeld();
    const { cursor } = reading;
    let found: Found[] = [];
    let first = held.length;
    while (!cursor.ended()) {
      const start = cursor.at;
      const next = step(reading, progress);
      progress = next;
      if (next.wasThinking) [found, first] = [[], held.length];
      if (!next.calls || quoted.some((text) => text.includes(cursor.since(start).trim()))) continue;
      first = Math.min(first, start);
      for (const call of next.calls) found.push(call);
    }
    return {
      prose: held.slice(0, first),
      text: held.slice(first),
      calls: found.map((call) => toCall(call, toolset, finishReason)),
      unreadable: found.filter((call) => call.fault).length,
    };
  }

  return { push, end };
}

export function extractCalls(
  toolset: Toolset,
  text: string,
  finishReason?: string | null,
  options?: ExtractOptions,
): Extraction {
  const extractor = createExtractor(toolset, options);
  const released = extractor.push(text);
  const extraction = extractor.end(finishReason);
  return { ...extraction, prose: released + extraction.prose };
}
