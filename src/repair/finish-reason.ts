/** The reasons, without case or separators, by which some provider says that the model ended its own turn. */
const FINISHED = new Set([
  "stop",
  "stopsequence",
  "endturn",
  "toolcalls",
  "toolcall",
  "tooluse",
  "functioncall",
  "complete",
  "completed",
  "eos",
  "eostoken",
]);

/** Whether a reply may have been stopped before the model was done. A reason that is not given says nothing. */
export const mayBeCutOff = (finishReason: string | null | undefined): boolean =>
  Boolean(finishReason) && !FINISHED.has(String(finishReason).toLowerCase().replace(/[_-]/g, ""));
