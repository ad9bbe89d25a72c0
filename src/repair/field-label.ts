import { escapeMarkup } from "../../prompts/neutralise.js";
import { keysOf } from "../schema/references.js";

/** `/edits/0/oldText` as a model knows it: `edits[0].oldText`. */
export function fieldLabel(pointer: string): string {
  const steps = keysOf(pointer).map((key, index) =>
    /^\d+$/.test(key) && index > 0 ? `[${key}]` : index > 0 ? `.${key}` : key,
  );
  return escapeMarkup(steps.join("")) || "arguments";
}
