import { fold, wordsOf } from "../../registry/index.js";
import { asksTheSame, type Sample, type Value, valuesOf } from "./sample.js";

/** Why a writer's answer is not used. */
export type SampleFault = "unreadable" | "invalid" | "placeholder" | "names-tool" | "unstated-value" | "repeated";

const PLACEHOLDER =
  /^(?:<[^<>]*>|\[[\w ]*\]|\{+[\w ]*\}+|\.{3}|…|string|text|value|x{3,})$|path\/to\b|\b(?:user|test|name|email)@|\b(?:(?<!@)example|placeholder|lorem ipsum|foo|(?:john|jane)[ ._]?doe)(?:\b|_)|\byour[_-]/i;

/** People spell small numbers out. */
const NUMBER_WORDS = "zero one/a/an two three four five six seven eight nine ten eleven twelve".split(" ");

/** Words and marks with one space around each, so that "3" is not found in "30", nor "C" in "Cusco". */
const spaced = (text: string) => ` ${(text.toLowerCase().match(/\d+(?:\.\d+)?|\p{L}+|\S/gu) ?? []).join(" ")} `;
const holds = (text: string, part: string) => spaced(text).includes(spaced(part));
const inWords = (name: string) => name.replace(/[_-]+/g, " ");

const isFreeString = (each: Value): each is Value & { value: string } =>
  typeof each.value === "string" && each.members === undefined;

/** The last test finds a field's own name as its value: `old_text` for `oldText`, or `title1`. */
const isPlaceholder = ({ key, value }: Value & { value: string }) =>
  PLACEHOLDER.test(value.trim()) || fold(value.replace(/[\s_]*\d+$/, "")) === fold(key);

const isIdentifier = (name: string) => wordsOf(name).length > 1 && !name.includes(" ");
const holdsIdentifier = (request: string, name: string) => isIdentifier(name) && holds(request, name);

/** A name such as `weather` is also an everyday word, so it counts only where it is used as a name. */
function namesTool({ tool: { name }, request }: Sample): boolean {
  const word = inWords(name);
  const asName = [`use ${word}`, `call ${word}`, `${word} tool`, `${word} function`, `\`${word}\``, `"${word}"`];
  return holdsIdentifier(request, name) || asName.some((phrase) => holds(request, phrase));
}

function isStated(request: string, { key, value, optional, members }: Value): boolean {
  if (members?.length === 1 || value === null) return true;
  // A request cannot spell a boolean, but it can mention the option.
  if (typeof value === "boolean") return !optional || wordsOf(key).some((word) => holds(request, word));
  if (typeof value === "number" && NUMBER_WORDS[value]?.split("/").some((word) => holds(request, word))) return true;
  return members ? holds(inWords(request), inWords(String(value))) : holds(request, String(value));
}

/**
 * Why a sample with valid arguments is no fair test and no good example. A learner can be held to the writer's call
 * only if the request states every value of it.
 */
export function faultOf(sample: Sample, earlier: readonly Sample[]): SampleFault | undefined {
  const { request } = sample;
  const values = valuesOf(sample);
  const freeStrings = values.filter(isFreeString);
  if (freeStrings.some(isPlaceholder)) return "placeholder";
  if (namesTool(sample) || values.some(({ key }) => holdsIdentifier(request, key))) return "names-tool";
  if (!values.every((value) => isStated(request, value))) return "unstated-value";
  // A tool that takes no free string has few calls, and only the words of its requests can differ.
  const repeats = (other: Sample) =>
    spaced(other.request) === spaced(request) ||
    (other.tool === sample.tool && freeStrings.length > 0 && asksTheSame(other, sample.arguments));
  return earlier.some(repeats) ? "repeated" : undefined;
}
