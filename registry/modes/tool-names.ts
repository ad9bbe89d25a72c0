import { fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { fold, TEMPLATE_TOKEN } from "../spelling.js";
import { onlyOne } from "../values.js";

const NAMESPACE = /^\s*(?:functions?|tools?|default_api)[.:/]/i;
const CHANNEL_WORDS = /^(?:\s|commentary|analysis|final|assistant|json|code)*$/;

const call = { schema: fields({}), sent: "{}" };
const offered = { ...call, tools: ["read_file", "block"] };

const toolNameTokenStrip = defineMode({
  name: "toolNameTokenStrip",
  summary: "Template tokens and channel words stuck to a tool's name are removed.",
  step: "name",
  guard: (name) => TEMPLATE_TOKEN.test(name),
  transform(name) {
    const [bare, ...rest] = name.split(TEMPLATE_TOKEN).filter((piece) => piece.trim() !== "");
    // Anything else after a token may be an argument.
    return rest.every((piece) => CHANNEL_WORDS.test(piece)) ? bare?.trim() : undefined;
  },
  cases: [
    { ...offered, name: "read_file<|channel|>commentary", ran: {} },
    { ...offered, name: "read_file<arg_key>path</arg_key><arg_value>a</arg_value>", ran: "bounces" },
  ],
});

const toolNameRepeatCollapse = defineMode({
  name: "toolNameRepeatCollapse",
  summary: "A name that was sent several times over is used once.",
  step: "name",
  guard: (name) => name.length > 3,
  transform(name) {
    const period = (name + name).indexOf(name, 1);
    return period > 1 ? name.slice(0, period) : undefined;
  },
  cases: [
    { ...offered, name: "read_fileread_file", ran: {} },
    { ...offered, name: "read_fileblock", ran: "bounces" },
  ],
});

const toolNamePrefixFix = defineMode({
  name: "toolNamePrefixFix",
  summary: "A `functions.` namespace is removed, and the one MCP server prefix that fits is supplied, never swapped.",
  step: "name",
  guard: (name) => name.trim() !== "",
  transform(name, toolNames) {
    const isOffered = (candidate: string) => toolNames.some((tool) => fold(tool) === fold(candidate));
    if (isOffered(name)) return undefined;
    const bare = name.replace(NAMESPACE, "").replace(/:\d+$/, "");
    if (isOffered(bare)) return bare;
    const tailsOf = (tool: string) => [...tool.matchAll(/__/g)].map(({ index }) => fold(tool.slice(index + 2)));
    return onlyOne(toolNames.filter((tool) => tailsOf(tool).includes(fold(bare))));
  },
  cases: [
    { ...offered, name: "functions.read_file", ran: {} },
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
