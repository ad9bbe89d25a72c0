/** How much the primer says, and which envelope it asks for. */
export type PrimerVariant = "full" | "fenced" | "single";

/** Our own protocol uses the Hermes tags, which most small open models were trained on. */
export const CALL_TAG = "tool_call";
export const RESULT_TAG = "tool_response";
