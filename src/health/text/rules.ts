import type { Naming } from "../naming.js";
import { isActive } from "../report/rules.js";
import type { ModelHealth } from "../types.js";
import { listed } from "../words.js";
import { clip, paint, stacked, type Terminal, verbatim, wrap } from "./layout.js";
import { lessonLines } from "./model.js";

const UNTAUGHT_NAMED = 8;

export const silencedModes = ({ modes }: ModelHealth): string[] =>
  modes.flatMap(({ mode, notes }) => (notes.silenced ? [mode] : []));

function modelRules(terminal: Terminal, model: ModelHealth, label: string, now: number): string[] {
  const { block } = model.teaching;
  const silenced = silencedModes(model);
  const unloaded = model.lessons.filter((lesson) => isActive(lesson) && lesson.tool === null && lesson.text === null);
  const remarks = [
    ...(silenced.length > 0 ? [`Notes are silenced for ${silenced.join(", ")}.`] : []),
    ...unloaded.map(({ subject }) => `The block lacks the rule for your own mode ${subject}: pass --modes to show it.`),
  ];
  const heading = block
    ? "With every lesson as text, the system prompt ends with:"
    : "No lesson is in the system prompt.";
  return stacked([
    [paint(terminal, "bold", clip(label, terminal.width)), paint(terminal, "dim", heading)],
    block ? verbatim(block) : [],
    [...lessonLines(terminal, model, now), ...remarks.flatMap((remark) => wrap(remark, terminal.width))],
  ]);
}

export function rulesText(models: readonly ModelHealth[], { label }: Naming, terminal: Terminal, now: number): string {
  const isTaught = (model: ModelHealth) => model.lessons.length + silencedModes(model).length > 0;
  const untaught = models.filter((model) => !isTaught(model)).map(label);
  const none = `No lessons for ${listed(untaught, UNTAUGHT_NAMED)}. A fault earns one once a model keeps making it.`;
  return stacked([
    ...models.filter(isTaught).map((model) => modelRules(terminal, model, label(model), now)),
    untaught.length > 0 ? wrap(none, terminal.width) : [],
  ]).join("\n");
}
