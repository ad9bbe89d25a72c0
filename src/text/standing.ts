import { CODE_INDENT, followsColon, followsQuestion, isMidSentence, type Surroundings } from "./surroundings.js";

/** What its place says of an envelope that ends the turn: it is a call, the model must be asked, or it is only shown. */
export type Standing = "alone" | "unclear" | "shown";

const LIST_INDENT = 2;

/** Whether an envelope here could be anything but shown. Within something that is open, it must begin a line. */
export function mayBeCall({ inside, indent, last }: Surroundings): boolean {
  if (indent >= CODE_INDENT) return false;
  return !inside || (last === "" && !inside.holdsBroken && inside.kind !== "code" && inside.kind !== "later turn");
}

/** `isToken`: it opens with a special token. `isBlock`: it takes several lines. */
export function standingOf(state: Surroundings, envelope: { isToken: boolean; isBlock: boolean }): Standing {
  const { inside, last, spaced, worded } = state;
  if (followsQuestion(state) && !inside) return "shown";
  // What is still open at the end may be a quotation that was cut short, or a lone mark.
  if (inside || state.asked || state.brackets > 0) return "unclear";
  if (last === "") return state.indent >= LIST_INDENT && state.lastSaid !== "" ? "unclear" : "alone";
  if (!worded) return "shown";
  // A chat template puts the call straight after the last character. A writer who shows one leaves a space.
  if (isMidSentence(state)) return envelope.isToken && !spaced ? "alone" : "unclear";
  return followsColon(state) && spaced && !envelope.isBlock ? "unclear" : "alone";
}
