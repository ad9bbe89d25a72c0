import type { Example } from "../../prompts/examples/index.js";
import { render } from "../../prompts/index.js";
import type { Arm, RecordValues } from "../../store/index.js";

/** How a tool's lesson can be shown, strongest first. A record's `wording` is the first that has not failed a trial. */
export const FORMS = ["turns", "text", "sentence"] as const;

/** The usual rule of thumb for English; the model's own tokeniser is not at hand. */
export const tokensIn = (characters: number): number => Math.ceil(characters / 4);

/** One lesson as a conversation has it, for good: as text, for each place where it may have to go. */
export interface Lesson {
  /** What it was learnt about. Absent for a lesson that the user configured. */
  readonly subject?: string;
  /** The offered tool that it is about. Absent for a mode's rule, and for a sentence that names no tool. */
  readonly tool?: string;
  /** For the system prompt. "" when its words may not rise there. */
  readonly line: string;
  /** For the tool's description. */
  readonly sentence?: string;
  readonly example?: Example;
  /** What the user and the model say around the example's call, if it may be shown as turns. */
  readonly turns?: { readonly request: string; readonly closing: string };
  /** The strings by which a copy of its example is known. */
  readonly distinctive?: readonly string[];
  /** Its line brings no reminder that a question may need no call: the user's own words, or a rule that 0.1 froze. */
  readonly verbatim?: boolean;
  readonly trial?: number;
  /** Absent when the conversation is in no trial. */
  readonly arm?: Arm | undefined;
}

/** Four turns: the user's `request`, the model's call, the tool's `result`, and the model's `closing` words. */
export interface ExampleTurns extends Example {
  readonly closing: string;
}

/** Where a request can carry lessons. */
export interface Places {
  readonly turns: boolean;
  /** Default: true. */
  readonly descriptions?: boolean;
  /** False puts all that concerns a tool in its description. Default: true. */
  readonly systemPrompt?: boolean;
}

/** What to add to a request. */
export interface Teaching {
  /** Goes after the host's system prompt. "" when there is nothing to add. */
  readonly system: string;
  /** Go between the system prompt and the host's first message. */
  readonly examples: readonly ExampleTurns[];
  /** Two turns to follow the examples. Without them, a small model answers even a plain question with a call. */
  readonly noCall?: { readonly request: string; readonly answer: string };
  /** Each goes after the description of the tool of that name. */
  readonly descriptions: ReadonlyMap<string, string>;
}

export const isShown = (lesson: Lesson): boolean => lesson.arm !== "withheld";

/** The form that a tool's lesson takes in these places, for reports and for its trial. */
export function lessonRecordOf(
  { line, sentence = "", example, turns }: Lesson,
  places: Places,
): RecordValues["lesson"] {
  if (!example) return { form: "sentence", line, sentence, text: places.descriptions === false ? line : sentence };
  if (!turns || !places.turns) return { form: "text", line, text: line, example };
  const text = render("teaching.transcript", { ...example, ...turns, arguments: JSON.stringify(example.arguments) });
  return { form: "turns", line, text, example };
}

export function teachingOf(lessons: readonly Lesson[], places: Places): Teaching {
  const lines = new Set<string>();
  const examples: ExampleTurns[] = [];
  const descriptions = new Map<string, string>();
  let reminds = false;
  for (const { tool, line, sentence, example, turns, verbatim } of lessons.filter(isShown)) {
    const description = places.systemPrompt === false ? (sentence ?? line) : places.descriptions !== false && sentence;
    if (example && turns && places.turns) examples.push({ ...example, ...turns });
    else if (tool && description) descriptions.set(tool, `${descriptions.get(tool) ?? ""} ${description}`.trim());
    else if (line) {
      lines.add(line);
      reminds ||= !verbatim;
    }
  }
  const hasTurns = examples.length > 0;
  const system = render("teaching.system", { lines: [...lines], hasTurns, reminds });
  if (!hasTurns) return { system, examples, descriptions };
  const noCall = { request: render("teaching.noCallRequest"), answer: render("teaching.noCallAnswer") };
  return { system, examples, noCall, descriptions };
}

/** `base` followed by the lessons' text, which is never added twice. */
export function withLessons(base: string, system: string): string {
  return system === "" || base?.endsWith(system) ? base : [base, system].filter(Boolean).join("\n\n");
}

export function charactersIn({ system, examples, noCall, descriptions }: Teaching): number {
  const turns = examples.map(
    (each) => each.request + each.tool + JSON.stringify(each.arguments) + each.result + each.closing,
  );
  return [system, ...turns, noCall?.request, noCall?.answer, ...descriptions.values()].join("").length;
}
