import type { Example } from "../../prompts/examples/index.js";
import { render } from "../../prompts/index.js";
import { neutralise } from "../../prompts/neutralise.js";
import type { Profile, RuleRecord } from "../../store/index.js";
import type { KnownTool, Toolset } from "../repair/types.js";
import { distinctiveStrings, isNameOf, misfitOf, shippedExampleFor } from "./examples.js";
import { isIdentifier, recurringFaults } from "./faults.js";
import { FORMS, type Lesson } from "./lesson.js";
import type { LessonCatalogue } from "./policy.js";
import { sentencesOn } from "./sentence.js";
import { toolOf } from "./subject.js";

// Puts a lesson into words, for the tools that one request offers.

/** Plain text goes in the system prompt, a tool's in its description, and a mode's only where its fault could happen. */
export type Sentence =
  string | { readonly tool: string; readonly sentence: string } | { readonly mode: string; readonly sentence: string };

/** The lessons in a model's section of the options. */
export interface ConfiguredLessons {
  readonly sentences?: readonly Sentence[] | undefined;
  /** They go in as turns where turns can go, unless `as` says "text". */
  readonly examples?: readonly (Example & { readonly as?: "turns" | "text" | undefined })[] | undefined;
}

function exampleLesson(
  toolset: Toolset,
  known: KnownTool,
  { request, arguments: args, result }: Example,
  asTurns: boolean,
): Lesson {
  const { name: tool, jsonSchema } = known;
  const example = { tool, request, arguments: args, result };
  const facts = { tool, request: JSON.stringify(request), arguments: JSON.stringify(args) };
  return {
    tool,
    example,
    line: isIdentifier(tool) ? render("teaching.exampleLine", facts) : "",
    distinctive: distinctiveStrings(example, [
      jsonSchema,
      toolset.tools.find(({ name }) => name === tool)?.description,
    ]),
    ...(asTurns && {
      turns: { request: render("teaching.exampleRequest", { request }), closing: render("teaching.exampleClosing") },
    }),
  };
}

function sentenceLesson(tool: string, sentence: string, forSystemPrompt = sentence): Lesson {
  const mayRise = isIdentifier(tool) && forSystemPrompt !== "";
  return { tool, sentence, line: mayRise ? render("teaching.toolLine", { tool, sentence: forSystemPrompt }) : "" };
}

const couldNeed = (toolset: Toolset, mode: string) =>
  toolset.tools.some(({ name }) => toolset.find(name)?.possibleModes().includes(mode));

/** The user's own lessons that apply to these tools. `warn` hears of each example that its tool's schema rejects. */
export function configuredLessons(
  { sentences = [], examples = [] }: ConfiguredLessons,
  toolset: Toolset,
  warn: (message: string) => void,
): Lesson[] {
  function toolsNamed(name: string): KnownTool[] {
    const exact = toolset.tools.filter((tool) => tool.name === name);
    const named = exact.length > 0 ? exact : toolset.tools.filter((tool) => isNameOf(tool.name, name));
    return named.flatMap((tool) => toolset.find(tool.name) ?? []);
  }
  const ofExamples = examples.flatMap((example) =>
    toolsNamed(example.tool).flatMap((tool) => {
      const misfit = misfitOf(toolset, tool.name, example);
      if (misfit === undefined) return exampleLesson(toolset, tool, example, example.as !== "text");
      const which = `The example "${neutralise(example.request, 60)}" for the tool ${neutralise(tool.name)}`;
      warn(`${which} is not shown, because it does not fit the tool's schema: ${neutralise(misfit, 200)}.`);
      return [];
    }),
  );
  const ofSentences = sentences.flatMap((each): Lesson | Lesson[] => {
    if (typeof each === "string") return { line: each, verbatim: true };
    if ("tool" in each) return toolsNamed(each.tool).map(({ name }) => sentenceLesson(name, each.sentence));
    return couldNeed(toolset, each.mode) ? { line: each.sentence } : [];
  });
  return [...ofExamples, ...ofSentences];
}

export interface Occasion {
  readonly profile: Profile;
  readonly toolset: Toolset;
  readonly lessonCatalogue: LessonCatalogue;
  readonly now: number;
}

/** The strongest lesson that a tool's record allows. */
export function toolLesson(
  { profile, toolset, now }: Omit<Occasion, "lessonCatalogue">,
  tool: KnownTool,
  rule: RuleRecord,
): Lesson {
  const form = FORMS[rule.wording];
  const example = rule.earnedExample && form !== "sentence" ? shippedExampleFor(toolset, tool) : undefined;
  if (example) return exampleLesson(toolset, tool, example, form === "turns" && rule.earnedTurns === true);
  const faults = recurringFaults(profile, tool.name, now);
  return sentenceLesson(tool.name, sentencesOn(tool, faults), sentencesOn(tool, faults, isIdentifier));
}

/** Undefined where no offered tool could have the fault, or there is nothing to say. */
export function learntLesson(occasion: Occasion, subject: string, rule: RuleRecord): Lesson | undefined {
  const { toolset, lessonCatalogue } = occasion;
  const name = toolOf(subject);
  if (name === undefined) {
    const line = lessonCatalogue.wordingsOf(subject)[rule.wording];
    return line && couldNeed(toolset, subject) ? { subject, line } : undefined;
  }
  const tool = toolset.tools.some((offered) => offered.name === name) ? toolset.find(name) : undefined;
  const lesson = tool && toolLesson(occasion, tool, rule);
  return lesson?.example || lesson?.sentence ? { ...lesson, subject } : undefined;
}
