import { fields, string } from "../case-schemas.js";
import { renamed, respellingsOf, targetsOf } from "../keys.js";
import { defineMode } from "../mode.js";
import { bareKey } from "../spelling.js";
import type { Fields } from "../values.js";

const schema = fields({ path: string }, { mode: string });

export const keyTokenStrip = defineMode<Fields>({
  name: "keyTokenStrip",
  summary: "A template token, a colon, a quote or a like mark that is stuck to a key is removed. Also on valid calls.",
  evidence: "What is left is one declared key, which has no other value.",
  step: "rename",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"] },
  guard: (_, { failing, shape }) => failing || shape.extraKeys === "unmentioned",
  transform: (sent, { shape, tool, failing }) =>
    renamed(sent, shape, (key) => {
      const bare = bareKey(key);
      if (bare === key.trim()) return [];
      return failing ? targetsOf(bare, shape, tool) : respellingsOf(bare, shape);
    }),
  cases: [
    { schema, sent: '{"<arg_key>path</arg_key>":"a"}', ran: { path: "a" } },
    { schema, sent: '{"path</arg_key><arg_value>b":"a"}', ran: "bounces" },
    { schema, sent: '{"path:":"a"}', ran: { path: "a" } },
    ...["mode:", "mode =", ":mode", "mode?", "'mode'", "mode：", "mode,", "--mode", "mode\u200b"].map((key) => ({
      schema,
      sent: `{"path":"a","${key}":"r"}`,
      ran: { path: "a", mode: "r" },
    })),
    { schema, sent: '{"path":"a","mode":"w","mode:":"r"}', ran: "bounces" },
    { schema, sent: '{"path":"a","mode!":"r"}', ran: "untouched" },
  ],
});
