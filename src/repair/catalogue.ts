import { isPromptId, render } from "../../prompts/index.js";
import { neutralise } from "../../prompts/neutralise.js";
import {
  type BuiltInMode,
  builtInModes,
  type CustomMode,
  type NameMode,
  type NoteFacts,
  STEPS,
} from "../../registry/index.js";
import { type Dispatch, type Dispatched, dispatchOf } from "./dispatch.js";
import { fieldLabel } from "./field-label.js";
import type { Fix } from "./types.js";

export interface ModeInfo {
  readonly name: string;
  readonly summary: string;
  readonly step: BuiltInMode["step"];
  /** One sentence, without its tag. */
  note(tool: string, fix: Fix): string;
  /** The wordings of the mode's rule, in the order in which they are tried. Empty when it has no rule. */
  rules(): readonly string[];
}

/** The built-in and custom modes together, joined with their wording and ready for dispatch. */
export interface Catalogue {
  readonly modes: ReadonlyMap<string, ModeInfo>;
  readonly nameModes: readonly NameMode[];
  readonly valueModes: readonly Dispatched["mode"][];
  readonly dispatch: Dispatch;
}

function factsOf(tool: string, { path, sent, ran, chosen = "" }: Fix): NoteFacts {
  return { tool: neutralise(tool), field: fieldLabel(path), sent, ran, chosen: neutralise(chosen) };
}

function wording(id: string, facts?: NoteFacts): string {
  if (!isPromptId(id)) throw new Error(`prompts/ has no template ${id}`);
  return render(id, facts);
}

function infoOf(mode: BuiltInMode | CustomMode): ModeInfo {
  const { name, summary, step, noteTemplate } = mode;
  return {
    name,
    summary,
    step,
    note: (tool, fix) =>
      typeof noteTemplate === "string" ? wording(noteTemplate, factsOf(tool, fix)) : noteTemplate(factsOf(tool, fix)),
    rules: () => ("rules" in mode ? mode.rules : mode.ruleTemplates.map((id) => wording(id))),
  };
}

function mistakeIn(mode: CustomMode): string | undefined {
  if (!/^[a-z][a-zA-Z\d]{0,47}$/.test(mode.name ?? "")) return "a camelCase name of at most 48 letters and digits";
  if (!STEPS.includes(mode.step)) return `a step: one of ${STEPS.join(", ")}`;
  if (![mode.errorSignature?.expected, mode.errorSignature?.received].every(Array.isArray)) {
    return "an errorSignature with the lists `expected` and `received`";
  }
  if ([mode.guard, mode.transform, mode.noteTemplate].some((part) => typeof part !== "function")) {
    return "the functions guard, transform and noteTemplate";
  }
  return Array.isArray(mode.rules) && mode.rules.length <= 2 ? undefined : "rules: a list of at most two wordings";
}

function build(custom: readonly CustomMode[]): Catalogue {
  const modes = new Map(builtInModes.map((mode) => [mode.name, infoOf(mode)]));
  for (const mode of custom) {
    const mistake = modes.has(mode.name) ? "a name of its own" : mistakeIn(mode);
    if (mistake) throw new TypeError(`The custom mode "${mode.name}" needs ${mistake}.`);
    modes.set(mode.name, infoOf(mode));
  }
  // A custom mode never runs on a valid call, whatever else its object holds.
  const valueModes = [
    ...builtInModes.filter((mode) => "errorSignature" in mode),
    ...custom.map((mode) => ({ ...mode, onValid: false })),
  ];
  return {
    modes,
    valueModes,
    nameModes: builtInModes.filter((mode) => mode.step === "name"),
    dispatch: dispatchOf(valueModes),
  };
}

const NO_MODES: readonly CustomMode[] = [];
const catalogues = new WeakMap<readonly CustomMode[], Catalogue>();

/** Throws on a malformed custom mode, so that the mistake shows at start-up. */
export function catalogueOf(custom: readonly CustomMode[] = NO_MODES): Catalogue {
  const catalogue = catalogues.get(custom) ?? build(custom);
  catalogues.set(custom, catalogue);
  return catalogue;
}
