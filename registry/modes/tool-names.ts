import { fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { CHANNEL_WORD, fold, TEMPLATE_TOKEN } from "../spelling.js";
import { onlyOne } from "../values.js";

const NAMESPACE = /^\s*(?:to=)?(?:(?:functions?|tools?|default_api)[.:/]|functions_)*/i;
const CHANNEL_WORDS = new RegExp(`^(?:\\s|${CHANNEL_WORD.source})*$`);
/** Quotes, a tag or empty parentheses around a name, or harmony's channel word stuck to its end. */
const DRESSED = /^\s*(?:(["'`])(.+)\1|<?function=([^<>]+)>?|(.+)\(\)|(.+?)[. ]?(?<!_)commentary)\s*$/;

const isOffered = (name: string, toolNames: readonly string[]): boolean =>
  toolNames.some((tool) => fold(tool) === fold(name));

/** `search` and `wiki__search` for `mcp__wiki__search`. Past the server, a `__` belongs to the tool's own name. */
function tailsOf(tool: string): string[] {
  const withServer = tool.replace(/^mcp__/, "");
  return [withServer, withServer.replace(/^.+?__/, "")].filter((tail) => tail !== tool);
}

const call = { schema: fields({}), sent: "{}" };
const offered = { ...call, tools: ["read_file", "block"] };

const toolNameTokenStrip = defineMode({
  name: "toolNameTokenStrip",
  summary: "Template tokens, channel words, quotes and `()` stuck to a tool's name are removed.",
  step: "name",
  guard: (name) => TEMPLATE_TOKEN.test(name) || DRESSED.test(name),
  transform(name, toolNames) {
    const [bare = "", ...rest] = name.split(TEMPLATE_TOKEN).filter((piece) => piece.trim() !== "");
    // Anything else after a token may be an argument.
    if (!rest.every((piece) => CHANNEL_WORDS.test(piece))) return undefined;
    const undressed = isOffered(bare, toolNames) ? undefined : DRESSED.exec(bare)?.slice(2).find(Boolean);
    return (undressed ?? bare).trim();
  },
  cases: [
    { ...offered, name: "read_file<|channel|>commentary", ran: {} },
    ...["[TOOL_CALLS]read_file", "read_file()", "`read_file`", "<function=read_file>", "read_filecommentary"].map(
      (name) => ({ ...offered, name, ran: {} }),
    ),
    { ...offered, name: "read_file_commentary", ran: "bounces" },
    { ...offered, name: "read_file<arg_key>path</arg_key><arg_value>a</arg_value>", ran: "bounces" },
  ],
});

const toolNameRepeatCollapse = defineMode({
  name: "toolNameRepeatCollapse",
  summary: "A name that was sent several times over is used once.",
  step: "name",
  guard: (name) => name.length > 3,
  transform: (name, toolNames) => (isOffered(name, toolNames) ? undefined : /^(.{2,}?)(?:[. ]?\1)+$/.exec(name)?.[1]),
  cases: [
    { ...offered, name: "read_fileread_file", ran: {} },
    { ...offered, name: "read_file.read_file", ran: {} },
    { ...offered, name: "read_fileblock", ran: "bounces" },
  ],
});

const toolNamePrefixFix = defineMode({
  name: "toolNamePrefixFix",
  summary: "A `functions.` namespace is removed, and the one MCP server prefix that fits is supplied, never swapped.",
  step: "name",
  guard: (name) => name.trim() !== "",
  transform(name, toolNames) {
    if (isOffered(name, toolNames)) return undefined;
    const bare = name.replace(NAMESPACE, "").replace(/:\d+$/, "");
    return isOffered(bare, toolNames) ? bare : onlyOne(toolNames.filter((tool) => isOffered(bare, tailsOf(tool))));
  },
  cases: [
    { ...offered, name: "functions.read_file", ran: {} },
    { ...offered, name: "to=functions.functions.read_file", ran: {} },
    { ...call, tools: ["db__drop__table"], name: "table", ran: "bounces" },
    { ...call, tools: ["mcp__wiki__search"], name: "search", ran: {} },
    { ...call, tools: ["mcp__wiki__search", "mcp__mail__search"], name: "search", ran: "bounces" },
    { ...call, tools: ["mcp__live__purge"], name: "mcp__test__purge", ran: "bounces" },
    { ...call, tools: ["purge"], name: "mcp__test__purge", ran: "bounces" },
  ],
});

const toolNameCaseNormalize = defineMode({
  name: "toolNameCaseNormalize",
  summary: "A name that differs from one tool's only in case, padding or separators becomes that name.",
  step: "name",
  guard: (name) => name.trim() !== "",
  transform: (name, toolNames) => onlyOne(toolNames.filter((tool) => fold(tool) === fold(name))),
  cases: [
    { ...offered, name: " ReadFile", ran: {} },
    { ...offered, name: "unblock", ran: "bounces" },
    { ...call, tools: ["get_user", "getUser"], name: "GetUser", ran: "bounces" },
  ],
});

/** Each works on what the one before it left. */
export const toolNameModes = [toolNameTokenStrip, toolNameRepeatCollapse, toolNamePrefixFix, toolNameCaseNormalize];
