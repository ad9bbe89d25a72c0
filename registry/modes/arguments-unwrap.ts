import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { type Fields, without } from "../values.js";
import { hasBrokenWrapper, objectIn, opened, wrapperKeyOf } from "../wrappers.js";

const schema = fields({ path: string }, { mode: string });
const relay = fields({}, { tool: string, arguments: { type: "object" } });

export const argumentsUnwrap = defineMode<Fields>({
  name: "argumentsUnwrap",
  summary: "An undeclared `arguments`, `args`, `parameters` or like wrapper is opened. Also on all-optional tools.",
  step: "reshape",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: (site) => site.position === "root" },
  guard: (outer, scene) => wrapperKeyOf(outer, scene) !== undefined || hasBrokenWrapper(outer, scene),
  transform(outer, scene) {
    const wrapper = wrapperKeyOf(outer, scene);
    if (wrapper === undefined) return UNCERTAIN;
    const inner = objectIn(outer[wrapper], scene) ?? {};
    return opened(without(outer, [wrapper]), inner, scene);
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
    { schema, sent: '{"path":["a"],"args":{"mode":"r"}}', ran: { path: "a", mode: "r" } },
    { schema, sent: '{"path":["a"],"args":"{\\"mode\\":\\"r"}', ran: "bounces" },
    { schema: fields({}, { only: string }), sent: '{"args":"{\\"only\\":\\"ap"}', ran: "bounces" },
  ],
});
