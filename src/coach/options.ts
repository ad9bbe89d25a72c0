import { canonicalModel, type Store } from "../../store/index.js";
import { type Settings, TEXT_CALL_MODES, type TextCallMode } from "../conversation/context.js";
import type { RepairOptions } from "../repair/types.js";
import { completePolicy, type FailureKind, type Policy } from "../teaching/index.js";
import type { EventListener } from "../telemetry/index.js";
import { checkSections, type ModelSection, sectionFor } from "./model-sections.js";

export interface CoachOptions extends RepairOptions {
  /** A folder or a `Store`. Default: `TOOLCOACH_STORE`, else the user's state folder. */
  readonly store?: string | Store | undefined;
  /** Keeps machines apart in one store. Default: `TOOLCOACH_HOST`, else this machine's class, or "shared" with Redis. */
  readonly host?: string | undefined;
  /** Epoch milliseconds. Default: `Date.now`. */
  readonly now?: (() => number) | undefined;
  readonly policy?: Partial<Policy> | undefined;
  /** Lessons and settings by model name, in which `*` stands for any text. */
  readonly models?: Readonly<Record<string, ModelSection>> | undefined;
  /** Gets every repair, bounce, stuck model and change of a rule. Events hold no argument values. */
  readonly onEvent?: EventListener | undefined;
  /** What to do with calls written as text: one setting, or one by model name. Default: `TOOLCOACH_TEXT_CALLS`, else "auto". */
  readonly textCalls?: false | TextCallMode | Readonly<Record<string, TextCallMode>> | undefined;
  /** Your own kinds of execution failure, tried before the built-in ones. */
  readonly failures?: readonly FailureKind[] | undefined;
  /** Adds a throttled note to valid calls in which a value ends in tool-call markup. Default: false. */
  readonly suspectNotes?: boolean | undefined;
  /** False turns everything off: nothing is repaired, counted, taught or stored. */
  readonly enabled?: boolean | undefined;
  /** False bounces the calls that would have been repaired. */
  readonly repair?: boolean | undefined;
  /** False sends no notes and no guidance, except to announce a chosen value. */
  readonly notes?: boolean | undefined;
  /** False adds no lessons to prompts. They are still learnt. */
  readonly rules?: boolean | undefined;
  /** A file for the event log, or false for none. Default: `events.jsonl` in the store, if that is a folder. */
  readonly eventLog?: boolean | string | undefined;
}

/** Undefined for a variable that is unset or empty. */
function switchIn(variable: string): boolean | undefined {
  const value = process.env[`TOOLCOACH_${variable}`]?.trim();
  return value ? !/^(?:0|false|off|no)$/i.test(value) : undefined;
}

/** Either the option or the variable can turn a thing off, so an operator needs no change of code. */
const isOn = (option: unknown, variable: string) => option !== false && switchIn(variable) !== false;

function modelSettingsFrom(
  { models = {}, toolOptions, textCalls }: CoachOptions,
  enabled: boolean,
): Settings["forModel"] {
  checkSections(models);
  const named = typeof textCalls === "object" ? Object.entries(textCalls) : [];
  const byModel = new Map(named.map(([model, mode]) => [canonicalModel(model), mode]));
  const forAll = typeof textCalls === "object" || textCalls === false ? undefined : textCalls;
  for (const mode of [forAll ?? "off", ...byModel.values()]) {
    if (!TEXT_CALL_MODES.includes(mode)) throw new TypeError(`textCalls must be one of ${TEXT_CALL_MODES.join(", ")}.`);
  }
  const fromVariable = TEXT_CALL_MODES.find((mode) => mode === process.env.TOOLCOACH_TEXT_CALLS?.trim().toLowerCase());
  const isOff = !enabled || !isOn(textCalls, "TEXT_CALLS");
  return (model) => {
    const section = sectionFor(model, models, { toolOptions, textCalls: byModel.get(model) ?? forAll ?? fromVariable });
    return isOff ? { ...section, textCalls: "off" } : section;
  };
}

const OPTION_TYPES = { host: "string", now: "function", onEvent: "function", onWarning: "function" };

/** Throws on a developer's mistake. */
export function settingsOf(options: CoachOptions): Settings {
  for (const [name, type] of Object.entries(OPTION_TYPES)) {
    const given = Reflect.get(options, name);
    if (given !== undefined && typeof given !== type) throw new TypeError(`\`${name}\` must be a ${type}.`);
  }
  const failures = options.failures ?? [];
  if (!failures.every(({ pattern, guidance }) => pattern instanceof RegExp && typeof guidance === "string")) {
    throw new TypeError("Each of `failures` needs a RegExp `pattern` and a `guidance` sentence.");
  }
  const enabled = isOn(options.enabled, "ENABLED");
  const notes = enabled && isOn(options.notes, "NOTES");
  return {
    policy: completePolicy(options.policy),
    enabled,
    repair: enabled && isOn(options.repair, "REPAIR"),
    notes,
    rules: enabled && isOn(options.rules, "RULES"),
    eventLog: enabled && isOn(options.eventLog, "EVENT_LOG"),
    debug: switchIn("DEBUG") === true,
    suspectNotes: notes && options.suspectNotes === true,
    failures,
    forModel: modelSettingsFrom(options, enabled),
  };
}
