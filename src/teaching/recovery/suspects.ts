import { render } from "../../../prompts/index.js";
import { neutralise } from "../../../prompts/neutralise.js";
import type { KnownTool } from "../../repair/types.js";

export type SuspectKind = "controlCharacterInPath" | "undeclaredKey" | "leakedMarkup";

const MARKUP_AT_END =
  /(?:<\/(?:[\w｜|]{1,12}[:｜|])?(?:parameter|invoke|function|tool_call|arg_value)>|<\|\w{1,30}\|>)\s*$/;
const TAIL_LENGTH = 80;

const OPENING_KEYWORDS = ["additionalProperties", "patternProperties", "unevaluatedProperties"];
const invitesExtraKeys = (tool: KnownTool) => OPENING_KEYWORDS.some((keyword) => Reflect.get(tool.jsonSchema, keyword));

/** What is odd about a valid call's top-level fields: the first field of each kind. */
export function suspectsIn(tool: KnownTool, args: Record<string, unknown>): Map<SuspectKind, string> {
  const { declared, paths } = tool.fields();
  const found = new Map<SuspectKind, string>();
  const suspect = (kind: SuspectKind, field: string) => found.has(kind) || found.set(kind, field);
  for (const [field, value] of Object.entries(args)) {
    if (declared.size > 0 && !declared.has(field) && !invitesExtraKeys(tool)) suspect("undeclaredKey", field);
    if (typeof value !== "string") continue;
    if (paths.has(field) && /\p{Cc}/u.test(value)) suspect("controlCharacterInPath", field);
    if (MARKUP_AT_END.test(value.slice(-TAIL_LENGTH))) suspect("leakedMarkup", field);
  }
  return found;
}

export const suspectNote = (kind: SuspectKind, tool: string, field: string): string =>
  render(`recovery.${kind}`, { tool: neutralise(tool), field: neutralise(field) });
