import { render } from "../../../prompts/index.js";
import { escapeMarkup } from "../../../prompts/neutralise.js";
import type { Judgement } from "../../repair/types.js";

/** Bounces in a row, all alike, at which the model is told to stop and the host is told that it is stuck. */
export const STUCK_AFTER = 3;
const MAX_FRAGMENTS = 3;

/** What to add to a bounce's message when it is the `count`th alike, from the second on. */
export function escalation({ tool, faults, result }: Judgement, count: number): string {
  // The schema is no help against a call that was cut off or too large.
  const aboutShape = result.outcome === "bounced" && (result.reason === "invalid" || result.reason === "unparsable");
  const shaped = aboutShape ? tool : undefined;
  // An undeclared key has no schema of its own, so its parent's is shown.
  const paths = [...new Set(faults.map(({ path }) => path.replace(/\/\*.*/s, "")))].slice(0, MAX_FRAGMENTS);
  const shown = paths.length === 0 || paths.includes("") ? [""] : paths;
  const again = render("recovery.again", {
    fragments: shaped
      ? shown.map((path) => ({ path: escapeMarkup(path.slice(1)), schema: shaped.fragment(path) }))
      : [],
  });
  return count < STUCK_AFTER ? again : `${again}\n${render("recovery.stop", { count: String(count) })}`;
}
