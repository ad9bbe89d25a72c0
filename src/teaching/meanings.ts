import { type Fields, isRecord, wordsOf } from "../../registry/index.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { Judgement, KnownTool, Toolset } from "../repair/types.js";

// Guesses at what a made-up name stood for. Too weak to repair a call by, they suggest an alias or earn a lesson.

/** More say nothing about which was meant. */
const MAX_CANDIDATES = 4;
/** Each tool that is tried has its schema compiled. */
const MAX_TOOLS_TRIED = 200;

export interface Meaning {
  /** The tool that was sent the made-up key, or "" for a made-up tool name. */
  readonly tool: string;
  readonly name: string;
  /** A declared field, or an offered tool. */
  readonly meant: string;
}

function toolsThatDeclare(toolset: Toolset, args: Fields): string[] {
  const keys = Object.keys(args);
  if (keys.length === 0 || toolset.tools.length > MAX_TOOLS_TRIED) return [];
  const declares = (name: string) => keys.every((key) => toolset.find(name)?.strict.declares(key));
  return toolset.tools.map(({ name }) => name).filter(declares);
}

const toolsThatTake = (toolset: Toolset, args: Fields) =>
  toolsThatDeclare(toolset, args).filter((name) => toolset.find(name)?.strict.accepts(args));

/** A word's start stands for it, so that `entity` is like `entities`. */
const stemsOf = (name: string) => new Set(wordsOf(name).map((word) => word.slice(0, 5).replace(/s$/, "")));

/** The one tool that takes the call's arguments, or whose name shares most words with it (two or more), or that has its keys. */
export function likelyTool(toolset: Toolset, name: string, sent: unknown): KnownTool | undefined {
  const parsed = typeof sent === "string" ? parseNatively(sent) : sent;
  const args = isRecord(parsed) ? parsed : {};
  const stems = stemsOf(name);
  const shared = (other: string) => [...stemsOf(other)].filter((stem) => stems.has(stem)).length;
  const names = toolset.tools.map((tool) => tool.name);
  const most = names.reduce((best, other) => Math.max(best, shared(other)), 2);
  const namesakes = names.filter((other) => shared(other) === most);
  const candidates = [toolsThatTake(toolset, args), namesakes, toolsThatDeclare(toolset, args)];
  const [only] = candidates.find(({ length }) => length === 1) ?? [];
  return only === undefined ? undefined : toolset.find(only);
}

/** The absent fields that take the value: the required ones, if there are any. */
function fieldsThatTake({ strict }: KnownTool, args: Fields, value: unknown): string[] {
  const fields = [...strict.properties].flatMap(([field, shape]) =>
    !Object.hasOwn(args, field) && shape.accepts(value) ? [field] : [],
  );
  const required = fields.filter((field) => strict.required.has(field));
  return required.length > 0 ? required : fields;
}

/** For those of a call's made-up names that `isWanted`. Aliases reach top-level keys only. */
export function likelyMeanings(
  toolset: Toolset,
  { result, tool, undeclaredKeys }: Judgement,
  sent: unknown,
  isWanted: (name: string) => boolean,
): Meaning[] {
  const madeUp = tool ? undeclaredKeys.filter(({ path }) => path === "").map(({ key }) => key) : [result.name];
  const names = madeUp.filter(isWanted);
  const args = names.length > 0 && typeof sent === "string" ? parseNatively(sent) : sent;
  if (!isRecord(args)) return [];
  return names.flatMap((name) => {
    const candidates = tool ? fieldsThatTake(tool, args, args[name]) : toolsThatTake(toolset, args);
    return candidates.length > MAX_CANDIDATES
      ? []
      : candidates.map((meant) => ({ tool: tool?.name ?? "", name, meant }));
  });
}
