const KEPT_CHARACTERS = 200;
const SHOWS =
  /\b(?:example|instance|looks? like|like (?:this|so)|such as|format|syntax|contain(?:s|ed)|says|reads|would|never|(?:not|don.t|won.t) (?:run|execute|send|call))\b/i;
const INTENDS = /\b(?:let me|let.s|(?:I|we)(?:.ll| will(?! n)| need| should(?! n)|.m going| am going))\b/i;

/** The end of the prose so far, which is the same however the stream was split. */
export const withProse = (leadIn: string, prose: string): string => (leadIn + prose).slice(-KEPT_CHARACTERS);

/** Whether the last sentence shows what follows ("The file contains:") instead of announcing it ("Let me look:"). */
export function introducesExample(leadIn: string): boolean {
  const sentence =
    leadIn
      .trimEnd()
      .split(/[.!?]\s|\n/)
      .at(-1) ?? "";
  return sentence.endsWith(":") && SHOWS.test(sentence) && !INTENDS.test(sentence);
}
