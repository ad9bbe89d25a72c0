import { mayBeCutOff } from "../repair/finish-reason.js";
import { UNREADABLE_TEXT_CALL } from "../repair/read-arguments.js";
import type { Toolset } from "../repair/types.js";
import { Cursor } from "./cursor.js";
import type { Found } from "./dialect.js";
import type { PrimerVariant } from "./grammar.js";
import { repeatsOneOf } from "./repeats.js";
import { type Ending, REPLY_START, step } from "./reply-step.js";

/** Not yet judged. One that was cut off, is malformed or may not be meant is certain to bounce. */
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
  /** How many of the calls are certain to bounce. */
  readonly unreadable: number;
}

export interface Extractor {
  /** Gives the prose that is safe to release now. */
  push(chunk: string): string;
  /** Gives the rest of the prose, and the calls. */
  end(finishReason?: string | null): Extraction;
}

/** Held text longer than this is read again only when it has grown by a share, which keeps the time linear. */
const ALWAYS_RETRY_UP_TO = 64;
const RETRY_GROWTH = 1.25;

/**
 * Marks the calls that must not run because of how the reply ended. A call that is written twice counts once:
 * a model that meant both sees one result and can call again, but a second run cannot be taken back.
 */
function withFaults({ calls, next, unclear }: Ending, finishReason: string | null | undefined): Found[] {
  const cutOff = next === "end" && (mayBeCutOff(finishReason) || calls.at(-1)?.fault === "cut-off");
  // A model that repeats a call until it is stopped was in a loop.
  const distinct = [...new Map(calls.map((call) => [`${call.name} ${call.text}`, call])).values()];
  const looped = cutOff && distinct.length < calls.length;
  return distinct.map((call, index) => {
    if (looped || (cutOff && index === distinct.length - 1)) return { ...call, fault: "cut-off" };
    return unclear ? { name: call.name, text: UNREADABLE_TEXT_CALL, fault: "malformed" } : call;
  });
}

function toCall({ name, text, fault }: Found, toolset: Toolset): TextCall {
  if (fault === undefined) return { name, arguments: text };
  if (fault === "cut-off") return { name, arguments: "", finishReason: "length" };
  // The model's own text makes the most useful bounce, unless the judge could make a call out of that fragment.
  const { result } = toolset.judge({ name, arguments: text }, { wire: true });
  return { name, arguments: result.outcome === "bounced" && result.reason !== "cut-off" ? text : UNREADABLE_TEXT_CALL };
}

/** Finds the calls in a reply as it streams. */
export function createExtractor(toolset: Toolset, { variant, quoted = [] }: ExtractOptions = {}): Extractor {
  const isRepeat = repeatsOneOf(quoted);
  let progress = REPLY_START;
  let held = "";
  let retryAt = 0;

  /** Takes from the held text all that is prose. Until the reply is whole, that stops where more text could matter. */
  function takeProse(whole: boolean): { prose: string; ending: Ending | undefined } {
    const cursor = new Cursor(held);
    const reading = { cursor, toolset, fenced: variant === "fenced", bare: false };
    let ending: Ending | undefined;
    let length = 0;
    while (length < held.length && !ending) {
      const next = step(reading, progress, isRepeat);
      if (cursor.starved && !whole) break;
      if ("calls" in next) ending = next;
      else [progress, length] = [next, cursor.at];
    }
    const prose = held.slice(0, length);
    held = held.slice(length);
    return { prose, ending };
  }

  return {
    push(chunk) {
      held += chunk;
      if (held.length < retryAt) return "";
      const { prose } = takeProse(false);
      retryAt = held.length > ALWAYS_RETRY_UP_TO ? held.length * RETRY_GROWTH : 0;
      return prose;
    },
    end(finishReason) {
      const { prose, ending } = takeProse(true);
      const found = ending ? withFaults(ending, finishReason) : [];
      return {
        prose,
        text: held,
        calls: found.map((call) => toCall(call, toolset)),
        unreadable: found.filter((call) => call.fault).length,
      };
    },
  };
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
