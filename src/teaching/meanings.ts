import { type Fields, isRecord } from "../../registry/index.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { Judgement, KnownTool, Toolset } from "../repair/types.js";

// Guesses at what a made-up name stood for. Too weak to repair a call by, they only suggest an alias to a person.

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

function toolsThatTake(toolset: Toolset, args: Fields): string[] {
  const keys = Object.keys(args);
  const takes = (tool: KnownTool | undefined) =>
    tool && keys.every((key) => tool.strict.declares(key)) && tool.strict.accepts(args);
  if (keys.length === 0 || toolset.tools.length > MAX_TOOLS_TRIED) return [];
  return toolset.tools.map(({ name }) => name).filter((name) => takes(toolset.find(name)));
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
