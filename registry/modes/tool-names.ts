import { fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { CHANNEL_WORDS, fold, NAMESPACES, TEMPLATE_TOKEN } from "../spelling.js";
import { onlyOne, own } from "../values.js";

const NAMESPACE = new RegExp(`^\\s*(?:to=)?(?:(?:${NAMESPACES.join("|")})[.:/]|functions_)*`, "i");
const CHANNEL_HEADER = new RegExp(`^(?:\\s|${CHANNEL_WORDS.join("|")})*$`);
/** What is left of a tag, quotes or empty brackets around a name, or harmony's channel word stuck to its end. */
const BEFORE_NAME = /^[\s"'`<>]*(?:(?:\w+ )?\w+=[\s"']*)?/;
const AFTER_NAME = /(?:[\s"'`<>/\\|(){}[\]:;,=]*(?:<[/|]\w*)?|[. ]?(?<!_)commentary\s*)$/;
/** Kimi's call id, `functions.NAME:INDEX`, whose marks a host may have stripped or replaced. */
const CALL_ID = /^functions[._]?(.+)$/;

const undressed = (name: string): string => name.replace(BEFORE_NAME, "").replace(AFTER_NAME, "");

const isOffered = (name: string, toolNames: readonly string[]): boolean =>
  toolNames.some((tool) => fold(tool) === fold(name));

/** `search` and `wiki__search` for `mcp__wiki__search`. Past the server, a `__` belongs to the tool's own name. */
function tailsOf(tool: string): string[] {
  const withServer = tool.replace(/^mcp__/, "");
  return [withServer, withServer.replace(/^.+?__/, "")].filter((tail) => tail !== tool);
}

function isCallIdOf(tool: string, name: string): boolean {
  const rest = fold(CALL_ID.exec(name)?.[1] ?? "");
  return rest.startsWith(fold(tool)) && /^[:_]?\d*$/.test(rest.slice(fold(tool).length));
}

const call = { schema: fields({}), sent: "{}" };
const offered = { ...call, tools: ["read_file", "block"] };

const toolNameTokenStrip = defineMode({
  name: "toolNameTokenStrip",
  summary: "Template tokens, channel words and bits of markup that are stuck to a tool's name are removed.",
  evidence: "Only markup is removed, and a tool's name is left.",
  step: "name",
  guard: (name) => TEMPLATE_TOKEN.test(name) || undressed(name) !== name.trim(),
  transform(name, toolNames) {
    const [bare = "", ...rest] = name.split(TEMPLATE_TOKEN).filter((piece) => piece.trim() !== "");
    // Anything else after a token may be an argument.
    if (!rest.every((piece) => CHANNEL_HEADER.test(piece))) return undefined;
    return isOffered(bare, toolNames) ? bare.trim() : undressed(bare);
  },
  cases: [
    { ...offered, name: "read_file<|channel|>commentary", ran: {} },
    ...[
      "[TOOL_CALLS]read_file",
      "read_file()",
      "`read_file`",
      "<function=read_file>",
      "read_filecommentary",
      'read_file">',
      'name="read_file"',
      "read_file\n</function",
      "read_file{}",
    ].map((name) => ({ ...offered, name, ran: {} })),
    { ...offered, name: 'read_file path="a"/>', ran: "bounces" },
    { ...offered, name: "read_file_commentary", ran: "bounces" },
    { ...offered, name: "read_file<arg_key>path</arg_key><arg_value>a</arg_value>", ran: "bounces" },
  ],
});

const aliased = { ...offered, options: { nameAliases: ["cat"] } };

const toolNameAliasResolve = defineMode({
  name: "toolNameAliasResolve",
  summary: "Opt-in by `nameAliases`: another name for a tool becomes its own.",
  evidence: "`nameAliases` gives the name to one tool, and no tool has it.",
  step: "name",
  guard: (name) => name.trim() !== "",
  transform(name, toolNames, options) {
    const bare = name.replace(NAMESPACE, "");
    const meant = toolNames.filter((tool) => isOffered(bare, own(options, tool)?.nameAliases ?? []));
    return isOffered(bare, toolNames) ? undefined : onlyOne(meant);
  },
  cases: [
    { ...aliased, name: "cat", ran: {} },
    { ...aliased, name: "functions.Cat", ran: {} },
    { ...offered, name: "cat", ran: "bounces" },
  ],
});

const toolNameRepeatCollapse = defineMode({
  name: "toolNameRepeatCollapse",
  summary: "A name that was sent several times over is used once.",
  evidence: "The name is nothing but one tool's name, repeated.",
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
  summary: "A `functions.` namespace and a call's index are removed, or an MCP server's prefix is supplied.",
  evidence: "Exactly one tool fits. A server's prefix is never dropped or swapped.",
  step: "name",
  guard: (name) => name.trim() !== "",
  transform(name, toolNames) {
    if (isOffered(name, toolNames)) return undefined;
    const bare = name.replace(NAMESPACE, "").replace(/:\d+$/, "");
    if (isOffered(bare, toolNames)) return bare;
    return onlyOne(toolNames.filter((tool) => isOffered(bare, tailsOf(tool)) || isCallIdOf(tool, name)));
  },
  cases: [
    { ...offered, name: "functions.read_file", ran: {} },
    { ...offered, name: "to=functions.functions.read_file", ran: {} },
    ...["functionsread_file7", "functions_read_file_12", "functionsreadfile0"].map((name) => ({
      ...offered,
      name,
      ran: {},
    })),
    { ...call, tools: ["sha", "sha1"], name: "functionssha12", ran: "bounces" },
    { ...offered, name: "read_file2", ran: "bounces" },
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
  evidence: "Exactly one tool has these letters.",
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
export const toolNameModes = [
  toolNameTokenStrip,
  toolNameAliasResolve,
  toolNameRepeatCollapse,
  toolNamePrefixFix,
  toolNameCaseNormalize,
];
