import { builtInModes, type CustomMode } from "../../registry/index.js";
import { catalogueOf } from "./catalogue.js";

export interface ModeRow {
  readonly name: string;
  readonly step: string;
  readonly summary: string;
  /** What makes a built-in mode's reading the only one. */
  readonly evidence?: string | undefined;
  readonly rules: readonly string[];
  /** A built-in mode's first case: the raw text, or the name, that came and what ran. */
  readonly example?: { readonly sent: string; readonly ran: string } | undefined;
}

const builtIn = (name: string) => builtInModes.find((mode) => mode.name === name);

function exampleOf(name: string): ModeRow["example"] {
  const first = builtIn(name)?.cases[0];
  if (!first) return undefined;
  if (first.name !== undefined) return { sent: first.name, ran: first.tools?.[0] ?? "" };
  return { sent: first.sent, ran: JSON.stringify(first.ran) };
}

/** The registry as `toolcoach modes` and the docs show it. */
export function modeRows(custom?: readonly CustomMode[]): ModeRow[] {
  return [...catalogueOf(custom).modes.values()].map(({ name, step, summary, rules }) => ({
    name,
    step,
    summary,
    evidence: builtIn(name)?.evidence,
    rules: rules(),
    example: exampleOf(name),
  }));
}
