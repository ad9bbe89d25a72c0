import { isRecord, type ToolOptions } from "../../registry/index.js";
import { type ModelSettings, TEXT_CALL_MODES, type TextCallMode } from "../conversation/context.js";
import type { ConfiguredLessons } from "../teaching/index.js";

/** What applies to one model, or to those that a pattern matches. */
export interface ModelSection extends ConfiguredLessons {
  /** Each tool's settings here replace those of the same name in the coach's `toolOptions`. Aliases add up. */
  readonly toolOptions?: Readonly<Record<string, ToolOptions>> | undefined;
  readonly textCalls?: TextCallMode | undefined;
}

const SETTINGS = ["sentences", "examples", "toolOptions", "textCalls"];

const isText = (value: unknown) => typeof value === "string" && value.trim() !== "";

const isSentence = (value: unknown) =>
  isText(value) || (isRecord(value) && isText(value.tool ?? value.mode) && isText(value.sentence));

const isExample = (value: unknown) =>
  isRecord(value) &&
  [value.tool, value.request, value.result].every(isText) &&
  isRecord(value.arguments) &&
  [undefined, "turns", "text"].some((form) => form === value.as);

function mistakeIn(section: unknown): string | undefined {
  if (!isRecord(section)) return " must be an object";
  const stray = Object.keys(section).find((name) => !SETTINGS.includes(name));
  if (stray) return `.${stray} is not a setting. Use ${SETTINGS.join(", ")}`;
  const lists = [
    ["sentences", isSentence, "text, { tool, sentence } or { mode, sentence }"],
    ["examples", isExample, "{ tool, request, arguments, result }, with an object for arguments and text for the rest"],
  ] as const;
  for (const [name, isItem, wanted] of lists) {
    const items = section[name] ?? [];
    if (!Array.isArray(items)) return `.${name} must be a list`;
    const wrong = items.findIndex((item) => !isItem(item));
    if (wrong >= 0) return `.${name}[${wrong}] must be ${wanted}`;
  }
  const isMode = [undefined, ...TEXT_CALL_MODES].some((mode) => mode === section.textCalls);
  return isMode ? undefined : `.textCalls must be one of ${TEXT_CALL_MODES.join(", ")}`;
}

/** Throws on a developer's mistake. */
export function checkSections(sections: Readonly<Record<string, ModelSection>>): void {
  if (!isRecord(sections)) throw new TypeError("`models` must be an object, by model name or pattern.");
  for (const [pattern, section] of Object.entries(sections)) {
    const mistake = mistakeIn(section);
    if (mistake) throw new TypeError(`models[${JSON.stringify(pattern)}]${mistake}.`);
  }
}

/** `*` stands for any text. Case and a final `:latest` do not count. */
export function matchesModel(pattern: string, model: string): boolean {
  const plain = (name: string) => name.toLowerCase().replace(/:latest$/, "");
  const name = plain(model);
  const [head = "", ...parts] = plain(pattern).split("*");
  const tail = parts.pop();
  if (tail === undefined) return name === head;
  let position = head.length;
  for (const part of parts) {
    const found = name.indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return name.startsWith(head) && name.slice(position).endsWith(tail);
}

/** Objects merge key by key, and anything else replaces what was there. */
function merged(base: unknown, more: unknown): unknown {
  if (!isRecord(base) || !isRecord(more)) return more ?? base;
  const own = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(more)) own.set(key, merged(own.get(key), value));
  return Object.fromEntries(own);
}

/** Every section that matches applies: patterns in their order, and then the model's own name, which has the last word. */
export function sectionFor(
  model: string,
  sections: Readonly<Record<string, ModelSection>>,
  forAll: Pick<ModelSection, "toolOptions" | "textCalls">,
): ModelSettings {
  const matching = Object.entries(sections)
    .filter(([pattern]) => matchesModel(pattern, model))
    .sort(([a], [b]) => Number(b.includes("*")) - Number(a.includes("*")))
    .map(([, section]) => section);
  return {
    sentences: matching.flatMap(({ sentences = [] }) => sentences),
    examples: matching.flatMap(({ examples = [] }) => examples),
    toolOptions: matching.reduce(
      (options, section) => merged(options, section.toolOptions) as ModelSection["toolOptions"],
      forAll.toolOptions,
    ),
    textCalls: matching.findLast(({ textCalls }) => textCalls)?.textCalls ?? forAll.textCalls,
  };
}
