import { fields, string } from "../case-schemas.js";
import { renamed, targetsOf } from "../keys.js";
import { defineMode } from "../mode.js";
import { TEMPLATE_TOKEN, withoutTokens } from "../spelling.js";
import type { Fields } from "../values.js";

const schema = fields({ path: string });

export const keyTokenStrip = defineMode<Fields>({
  name: "keyTokenStrip",
  summary: "A chat template's token that is stuck to a key is removed.",
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"] },
  guard: (sent) => Object.keys(sent).some((key) => TEMPLATE_TOKEN.test(key)),
  transform: (sent, { shape, tool }) =>
    renamed(sent, shape, (key) => (TEMPLATE_TOKEN.test(key) ? targetsOf(withoutTokens(key), shape, tool) : [])),
  cases: [
    { schema, sent: '{"<arg_key>path</arg_key>":"a"}', ran: { path: "a" } },
    { schema, sent: '{"path</arg_key><arg_value>b":"a"}', ran: "bounces" },
  ],
});
