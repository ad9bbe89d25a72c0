import type { Naming } from "../naming.js";
import { isActive, ruledModes } from "../report/rules.js";
import type { ModelHealth } from "../types.js";
import { listed } from "../words.js";
import { clip, paint, stacked, type Terminal, wrap } from "./layout.js";
import { ruleLines } from "./model.js";

const UNTAUGHT_NAMED = 8;

export const silencedModes = ({ modes }: ModelHealth): string[] =>
  modes.flatMap(({ mode, notes }) => (notes.silenced ? [mode] : []));

function modelRules(terminal: Terminal, model: ModelHealth, label: string, now: number): string[] {
  const { block } = model.teaching;
  const silenced = silencedModes(model);
  const unloaded = ruledModes(model).filter((mode) => isActive(mode) && mode.ruleDetail.text === null);
  const remarks = [
    ...(silenced.length > 0 ? [`Notes are silenced for ${silenced.join(", ")}.`] : []),
    ...unloaded.map(({ mode }) => `The block lacks the rule for your own mode ${mode}: pass --modes to show it.`),
  ];
  return stacked([
    [
      paint(terminal, "bold", clip(label, terminal.width)),
      paint(
        terminal,
        "dim",
        block ? "A new conversation's system prompt ends with:" : "No rule is in the system prompt.",
      ),
    ],
    // Verbatim: the block is static text from the registry, and holds no recorded name.
    block ? [block] : [],
    [...ruleLines(terminal, model, now), ...remarks.flatMap((remark) => wrap(remark, terminal.width))],
  ]);
}

export function rulesText(models: readonly ModelHealth[], { label }: Naming, terminal: Terminal, now: number): string {
  const isTaught = (model: ModelHealth) => ruledModes(model).length + silencedModes(model).length > 0;
  const untaught = models.filter((model) => !isTaught(model)).map(label);
  const none = `No rules for ${listed(untaught, UNTAUGHT_NAMED)}. A fault becomes a rule once a model keeps making it.`;
  return stacked([
    ...models.filter(isTaught).map((model) => modelRules(terminal, model, label(model), now)),
    untaught.length > 0 ? wrap(none, terminal.width) : [],
  ]).join("\n");
}
