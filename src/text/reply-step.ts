import { type CallSequence, readBareReply, readEnvelopes } from "./call-sequence.js";
import type { Cursor } from "./cursor.js";
import type { Reading } from "./dialect.js";
import {
  afterMarkup,
  followsColon,
  followsQuestion,
  isEnclosed,
  isMidSentence,
  isThinking,
  START,
  type Surroundings,
  stepOverProse,
} from "./surroundings.js";
import { closesThinking, opensThinking } from "./tag-kinds.js";
import { endsHere, nextTag, seekTag, tagFollows, takeTag } from "./tags.js";

/** How far a reply has been read as prose. */
export interface Progress {
  readonly surroundings: Surroundings;
  /** Nothing but thinking has come so far, and what follows has not been tried as a reply made only of calls. */
  readonly atReplyStart: boolean;
  /** Until then, the chat template may have opened a thought that the reply only closes. */
  readonly thinkingEnded: boolean;
  /** An envelope in the open was left as prose. It may have been meant, and later calls may rest on it. */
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
  const endsTurn = ({ next }: CallSequence) => next !== "prose" && (thinkingEnded || !isInThought(cursor));

  if (progress.atReplyStart) {
    const ending = cursor.attempt(() => {
      const sequence = readBareReply(reading);
      return sequence && endsTurn(sequence) && !sequence.envelopes.some(isRepeat) ? sequence : undefined;
    });
    return ending ? { ...ending, unclear: false } : { ...progress, atReplyStart: false };
  }
  if (!thinkingEnded && mayEndThought(surroundings) && takeTag(cursor, closesThinking)) return AFTER_THINKING;

  const midSentence = isMidSentence(surroundings);
  const mayOpen = !isEnclosed(surroundings) && (midSentence ? /[<[\]]/ : /[<[\]`f]/).test(cursor.peek());
  // A chat template puts its own tokens straight after the last word.
  const isGluedToken = mayOpen && !surroundings.spaced && tagFollows(cursor, ({ form }) => form !== "element");
  const standsAlone = !midSentence || isGluedToken;
  const sequence = mayOpen ? cursor.attempt(() => readEnvelopes(reading)) : undefined;
  if (sequence) {
    const repeated = sequence.envelopes.some(isRepeat);
    if (standsAlone && !repeated && !followsQuestion(surroundings) && endsTurn(sequence)) {
      // Announced with a colon and continued past its result, it may be a transcript that is being shown.
      return { ...sequence, unclear: progress.passedOver || (followsColon(surroundings) && saysMore(cursor)) };
    }
    const mentioned = repeated || (!standsAlone && !cursor.endsLine());
    const mayBeMeant = !mentioned && sequence.calls.some(({ name }) => reading.toolset.find(name));
    return { ...progress, surroundings: afterMarkup(surroundings), passedOver: progress.passedOver || mayBeMeant };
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
