import { fields, string } from "../case-schemas.js";
import { isFiller, speaksOf } from "../keys.js";
import { defineMode, type Scene, UNCERTAIN } from "../mode.js";
import { type Fields, without } from "../values.js";
import { completesCall, hasBrokenWrapper, objectIn, opened, wrapperKeyOf } from "../wrappers.js";

/** A string beside the wrapper that is no field of this tool, or is a `name`, may say which tool was meant. */
const mayNameTool = (key: string, siblings: Fields, { shape, tool }: Scene): boolean =>
  typeof siblings[key] === "string" &&
  !isFiller(siblings[key]) &&
  (key === "name" || !speaksOf({ [key]: 0 }, shape, tool));

const schema = fields({ path: string }, { mode: string });
const relay = fields({}, { tool: string, arguments: { type: "object" } });

export const argumentsUnwrap = defineMode<Fields>({
  name: "argumentsUnwrap",
  summary: "An undeclared `arguments`, `args`, `parameters` or like wrapper is opened. Also on all-optional tools.",
  evidence: "The wrapper holds this tool's fields, the call needs them, and nothing beside it may name another tool.",
  step: "reshape",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: (site) => site.position === "root" },
  guard: (outer, scene) => wrapperKeyOf(outer, scene) !== undefined || hasBrokenWrapper(outer, scene),
  transform(outer, scene) {
    const wrapper = wrapperKeyOf(outer, scene);
    if (wrapper === undefined) return UNCERTAIN;
    const inner = objectIn(outer[wrapper], scene) ?? {};
    const siblings = without(outer, [wrapper]);
    if (!completesCall(siblings, inner, scene)) return undefined;
    return Object.keys(siblings).some((key) => mayNameTool(key, siblings, scene))
      ? UNCERTAIN
      : opened(siblings, inner, scene);
  },
  cases: [
    { schema, sent: '{"arguments":{"path":"a"}}', ran: { path: "a" } },
    { schema, sent: '{"mode":"r","args":{"params":"{\\"path\\":\\"a\\"}"}}', ran: { mode: "r", path: "a" } },
    { schema: fields({}, { state: string }), sent: '{"input":{"state":"open"}}', ran: { state: "open" } },
    { schema, sent: '{"mode":"r","args":{"path":"a","mode":"w"}}', ran: "bounces" },
    { schema: fields({}, { args: { type: "object" }, x: string }), sent: '{"args":{"x":"1"}}', ran: "untouched" },
    { schema, sent: '[{"args":{"path":"a"}}]', ran: { path: "a" } },
    { schema: relay, sent: '{"args":{"tool":"a"}}', ran: "untouched" },
    { schema: { type: "object" }, sent: '{"args":{"x":"1"}}', ran: "untouched" },
    { schema, sent: '{"args":[{"path":"a"}]}', ran: { path: "a" } },
    { schema, sent: '{"path":["a"],"args":{"mode":"r"}}', ran: "bounces" },
    { schema, sent: '{"Path":"a","params":{"mode":"r"}}', ran: "bounces" },
    { schema, sent: '{"path":["a"],"args":"{\\"mode\\":\\"r"}', ran: "bounces" },
    { schema: fields({}, { only: string }), sent: '{"args":"{\\"only\\":\\"ap"}', ran: "bounces" },
    { schema: fields({}, { only: string }), sent: '{"args":"only=april"}', ran: "bounces" },
    { schema: fields({}, { url: string, page: string }), sent: '{"url":"/a","params":{"page":"2"}}', ran: "untouched" },
    {
      schema: { ...fields({}, { state: string }), additionalProperties: true },
      sent: '{"input":{"state":"open"}}',
      ran: "untouched",
    },
    {
      schema: { ...schema, additionalProperties: true },
      sent: '{"action":"stat","args":{"path":"a"}}',
      ran: "bounces",
    },
    { schema: fields({ path: string }, { name: string }), sent: '{"name":"stat","args":{"path":"a"}}', ran: "bounces" },
  ],
});
