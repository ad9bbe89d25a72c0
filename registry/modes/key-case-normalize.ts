import { boolean, closed, fields, string } from "../case-schemas.js";
import { renamed, respellingsOf } from "../keys.js";
import { defineMode } from "../mode.js";
import type { Fields } from "../values.js";

const schema = fields({ path: string }, { dryRun: boolean });

export const keyCaseNormalize = defineMode<Fields>({
  name: "keyCaseNormalize",
  summary: "A key that differs from an absent declared one only in case or separators is renamed. Also on valid calls.",
  evidence: "Exactly one declared key has these letters, and has no other value.",
  step: "rename",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.properties.size > 0 },
  guard: (_, { failing, shape }) => failing || shape.extraKeys === "unmentioned",
  transform: (sent, { shape, failing }) =>
    renamed(sent, shape, (key) => respellingsOf(key, shape).filter((name) => failing || !Object.hasOwn(sent, name))),
  cases: [
    { schema, sent: '{"path":"a","dry_run":true}', ran: { path: "a", dryRun: true } },
    {
      schema: fields({}, { args: { type: "object" }, id: string }),
      sent: '{"Args":{"id":"a"}}',
      ran: { args: { id: "a" } },
    },
    { schema: closed(schema), sent: '{"Path":"a","dry-run":true}', ran: { path: "a", dryRun: true } },
    { schema, sent: '{"path":"a","dry_run":true,"DryRun":false}', ran: "bounces" },
    { schema, sent: '{"path":"a","dry_run":"perhaps"}', ran: "bounces" },
    { schema, sent: '{"path":"a","dryRun":true,"dry_run":false}', ran: "untouched" },
    { schema: { ...schema, additionalProperties: true }, sent: '{"path":"a","dry_run":true}', ran: "untouched" },
    { schema: fields({}, { "-C": string }), sent: '{"-c":"a"}', ran: "untouched" },
  ],
});
