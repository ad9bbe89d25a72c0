import { render } from "../../../prompts/index.js";
import { configText } from "../config-text.js";
import { groupBy, sumOf } from "../counts.js";
import type { CostlyFaultHealth, ModelHealth } from "../types.js";
import { listed, printable } from "../words.js";
import type { Draft } from "./draft.js";

const MAX_NAMES = 8;

const isToolName = ({ kind }: CostlyFaultHealth) => kind === "unknown-tool";

/** Each name once. A made-up tool name may have been charged to several tools. */
function madeUpNames({ faults }: ModelHealth): CostlyFaultHealth[] {
  const named = faults.filter(({ name, cleared }) => name !== "" && !cleared);
  const alike = groupBy(named, (fault) => `${fault.name} ${isToolName(fault) ? "" : fault.tool}`);
  return [...alike.values()].map((same) => ({ ...same[0], count: sumOf(same, ({ count }) => count) }));
}

function aliasesFor(names: readonly CostlyFaultHealth[]): Map<string, object> {
  const guessed = names.flatMap(({ meant, ...fault }) => (meant === null ? [] : [{ ...fault, meant }]));
  const byTool = groupBy(guessed, (fault) => (isToolName(fault) ? fault.meant : fault.tool));
  return new Map(
    [...byTool].map(([tool, faults]) => {
      const nameAliases = faults.filter(isToolName).map(({ name }) => name);
      const keys = faults.filter((fault) => !isToolName(fault)).map(({ name, meant }) => [name, meant]);
      return [
        tool,
        {
          ...(nameAliases.length > 0 && { nameAliases }),
          ...(keys.length > 0 && { aliases: Object.fromEntries(keys) }),
        },
      ];
    }),
  );
}

function sentenceOn(fault: CostlyFaultHealth) {
  const { tool, name } = fault;
  return isToolName(fault)
    ? render("teaching.noSuchTool", { name })
    : { tool, sentence: render("teaching.noSuchField", { name }) };
}

/** One finding for all of a model's names, so that there is one section to paste. */
export function madeUpNameFindings(model: ModelHealth): Draft[] {
  const all = madeUpNames(model);
  const names = all.slice(0, MAX_NAMES);
  const [first] = names;
  if (!first) return [];
  const phrases = all.map((fault) =>
    isToolName(fault) ? `the tool ${fault.name}` : `the key ${fault.name} for ${printable(fault.tool)}`,
  );
  const aliases = aliasesFor(names);
  const caution = aliases.size > 0 ? " Each alias is a guess, and calls will run by it, so check it first." : "";
  return [
    {
      kind: "made-up-names",
      ...(first.tool !== "" && { tool: first.tool }),
      weight: sumOf(all, ({ count }) => count),
      message: `keeps making up ${listed(phrases, MAX_NAMES)}.`,
      advice: `Put this in the file of --config.${caution}`,
      config: configText(model.model, aliases, names.filter(({ meant }) => meant === null).map(sentenceOn)),
    },
  ];
}
