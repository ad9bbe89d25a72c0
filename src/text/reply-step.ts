import { type CallSequence, readBareReply, readEnvelopes } from "./call-sequence.js";
import type { Cursor } from "./cursor.js";
import type { Reading } from "./dialect.js";
import { stepOverProse } from "./enclosures.js";
import { mayBeCall, standingOf } from "./standing.js";
import { afterMarkup, followsColon, isMidSentence, isThinking, START, type Surroundings } from "./surroundings.js";
import { closesThinking, opensThinking } from "./tag-kinds.js";
import { endsHere, nextTag, seekTag, tagFollows, takeTag } from "./tags.js";

/** How far a reply has been read as prose. */
export interface Progress {
  readonly surroundings: Surroundings;
  /** Nothing but thinking has come so far, and what follows has not been tried as a reply made only of calls. */
  readonly atReplyStart: boolean;
  /** Until then, the chat template may have opened a thought that the reply only closes. */
  readonly thinkingEnded: boolean;
  /** A call in the open was left as prose. It may have been meant, and later calls may rest on it. */
  readonly passedOver: boolean;
}

/** The calls that end the model's turn. */
export interface Ending extends CallSequence {
  /** They may be an example or half of a plan, so the model must be asked again. */
  readonly unclear: boolean;
}

export const REPLY_START: Progress = {
  surroundings: START,
  atReplyStart: true,
  thinkingEnded: false,
  passedOver: false,
};
const AFTER_THINKING: Progress = { ...REPLY_START, thinkingEnded: true };

/** Whether the end of a thought comes later, with no start before it. */
function isInThought(cursor: Cursor): boolean {
  const next = cursor.ahead(() =>
    seekTag(cursor, (tag) => opensThinking(tag) || tag.name === "channel" || closesThinking(tag)),
  );
  return next !== undefined && closesThinking(next.tag);
}

/** Whether more than tokens is left. */
function saysMore(cursor: Cursor): boolean {
  return cursor.ahead(() => {
    while (nextTag(cursor, () => true));
    return !endsHere(cursor);
  });
}

/** A lone quotation mark or tag in a thought must not hide its end, if that begins a line. */
const mayEndThought = ({ inside, last }: Surroundings) =>
  inside === undefined || (last === "" && (inside.kind === "quotation" || inside.kind === "element"));

/** Takes the next piece of a reply. A call is what ends the model's turn, stands on its own and is inside nothing. */
export function step(reading: Reading, progress: Progress, isRepeat: (envelope: string) => boolean): Progress | Ending {
  const { cursor } = reading;
  const { surroundings, thinkingEnded } = progress;
  const { inside } = surroundings;
  const start = cursor.at;
  const endsTurn = ({ next }: CallSequence) => next !== "prose" && (thinkingEnded || !isInThought(cursor));

  if (progress.atReplyStart) {
    const sequence = readBareReply(reading);
    const isOwn = sequence !== undefined && !sequence.envelopes.some(isRepeat);
    if (isOwn && endsTurn(sequence)) return { ...sequence, unclear: false };
    cursor.at = start;
    return { ...progress, atReplyStart: false, passedOver: isOwn };
  }
  if (!thinkingEnded && mayEndThought(surroundings) && takeTag(cursor, closesThinking)) return AFTER_THINKING;

  const midSentence = isMidSentence(surroundings);
  const mayOpen = mayBeCall(surroundings) && (midSentence ? /[<[\]]/ : /[<[\]`f]/).test(cursor.peek());
  const isToken = mayOpen && tagFollows(cursor, ({ form }) => form !== "element");
  const sequence = mayOpen ? cursor.attempt(() => readEnvelopes(reading)) : undefined;
  if (inside && sequence?.calls.some(({ fault }) => fault)) {
    cursor.at = start;
    return { ...progress, surroundings: { ...surroundings, inside: { ...inside, holdsBroken: true } } };
  }
  if (sequence) {
    const { calls, envelopes, next } = sequence;
    const repeated = envelopes.some(isRepeat);
    const namesTool = calls.some(({ name }) => reading.toolset.find(name));
    const isBlock = envelopes.some((text) => text.includes("\n"));
    const standing = repeated ? "shown" : standingOf(surroundings, { isToken, isBlock });
    if (standing === "unclear" && next === "end" && namesTool) return { ...sequence, unclear: true };
    if (standing === "alone" && endsTurn(sequence)) {
      // Announced with a colon and continued past its result, it may be a transcript that is being shown.
      return { ...sequence, unclear: progress.passedOver || (followsColon(surroundings) && saysMore(cursor)) };
    }
    const mentioned = repeated || inside !== undefined || (midSentence && !cursor.endsLine());
    const passedOver = progress.passedOver || (namesTool && !mentioned);
    return { ...progress, surroundings: afterMarkup(surroundings), passedOver };
  }

  const after = stepOverProse(cursor, surroundings);
  const thoughtEnded = isThinking(surroundings) && !isThinking(after);
  return {
    ...progress,
    surroundings: after,
    atReplyStart: thoughtEnded && after.lastSaid === "",
    thinkingEnded: thinkingEnded || thoughtEnded,
  };
}
