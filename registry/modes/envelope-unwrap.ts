import { fields, string } from "../case-schemas.js";
import { merged } from "../keys.js";
import { defineMode, type Scene, UNCERTAIN } from "../mode.js";
import { isCallWord } from "../spelling.js";
import { type Fields, isRecord, own, soleEntry, without } from "../values.js";
import { mayBeFields, mayOpen, namesTool, objectIn, opened, wrapperKeyOf } from "../wrappers.js";

/** The call inside `{ type: "function", function: { name, arguments } }`, or the envelope itself. */
function callIn(envelope: Fields, { shape }: Scene): Fields {
  const nested = own(envelope, "function");
  if (!isRecord(nested) || shape.declares("function")) return envelope;
  const call = merged([...Object.entries(without(envelope, ["function"])), ...Object.entries(nested)]);
  return call === UNCERTAIN ? envelope : call;
}

/** A declared `name` beside a wrapper is an ordinary sibling, unless it holds the tool's own name. */
const nameKeysOf = (call: Fields, scene: Scene): string[] =>
  Object.keys(call).filter((key) =>
    scene.shape.declares(key)
      ? key === "name" && namesTool(call[key], scene)
      : namesTool(call[key], scene) || (key === "name" && typeof call[key] === "string"),
  );

function underToolName(envelope: Fields, scene: Scene): Fields | undefined {
  const [key = "", value] = soleEntry(envelope) ?? [];
  const inner = namesTool(key, scene) && !scene.shape.declares(key) ? objectIn(value, scene) : undefined;
  return mayOpen(inner, scene) ? inner : undefined;
}

/** The call's own `id` and `type`. If the tool has such a field, `mayBeFields` decides. */
const isFraming = (key: string, value: unknown): boolean =>
  key === "type" ? isCallWord(value) : key === "id" && typeof value === "string";

const search = { tools: ["search"], schema: fields({ query: string }) };

export const envelopeUnwrap = defineMode<Fields>({
  name: "envelopeUnwrap",
  summary: "A whole call repeated inside its arguments is opened.",
  evidence: "The inner call names this very tool.",
  step: "reshape",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: (site) => site.position === "root" },
  guard(envelope, scene) {
    const call = callIn(envelope, scene);
    const isCall = nameKeysOf(call, scene).length > 0 && wrapperKeyOf(call, scene) !== undefined;
    return isCall || underToolName(envelope, scene) !== undefined;
  },
  transform(envelope, scene) {
    const call = callIn(envelope, scene);
    const wrapper = wrapperKeyOf(call, scene);
    if (wrapper === undefined) return underToolName(envelope, scene);
    const nameKeys = nameKeysOf(call, scene);
    const framing = [...nameKeys, ...Object.keys(call).filter((key) => isFraming(key, call[key]))];
    const inner = objectIn(call[wrapper], scene) ?? {};
    if (mayBeFields(framing, inner, scene)) return UNCERTAIN;
    if (!nameKeys.every((key) => namesTool(call[key], scene))) return UNCERTAIN;
    return opened(without(call, [wrapper, ...framing]), inner, scene);
  },
  cases: [
    { ...search, sent: '{"name":"search","arguments":{"query":"a"}}', ran: { query: "a" } },
    { ...search, sent: '{"action":"search","input":{"query":"a"}}', ran: { query: "a" } },
    { ...search, sent: '{"action":"purge","input":{"query":"a"}}', ran: "bounces" },
    { ...search, sent: '{"id":"c7","name":"search","args":{"query":"a"}}', ran: { query: "a" } },
    { schema: fields({ id: string, to: string }), sent: '{"id":"c7","name":"tool","args":{"to":"a"}}', ran: "bounces" },
    { ...search, sent: '{"search":{"query":"a"}}', ran: { query: "a" } },
    {
      ...search,
      sent: '{"type":"function","function":{"name":"search","arguments":"{\\"query\\":\\"a\\"}"}}',
      ran: { query: "a" },
    },
    { ...search, sent: '{"name":"purge","arguments":{"query":"a"}}', ran: "bounces" },
    { schema: fields({ name: string, city: string }), sent: '{"name":"tool","args":{"city":"Oslo"}}', ran: "bounces" },
    {
      schema: fields({ name: string, city: string }),
      sent: '{"name":"tool","args":{"name":"Ada","city":"Oslo"}}',
      ran: { name: "Ada", city: "Oslo" },
    },
  ],
});
