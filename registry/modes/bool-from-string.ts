import { boolean, fields } from "../case-schemas.js";
import { defineMode } from "../mode.js";
import { isBooleanWord } from "../spelling.js";

const schema = fields({ force: boolean });

export const boolFromString = defineMode<string>({
  name: "boolFromString",
  summary: "A quoted `true` or `false`, in any case, becomes the boolean: by the word, never by truthiness.",
  evidence: "It is that word and no other.",
  step: "coerce",
  errorSignature: { expected: ["boolean"], received: ["string"] },
  guard: isBooleanWord,
  transform: (text) => text.trim().toLowerCase() === "true",
  cases: [
    { schema, sent: '{"force":"false"}', ran: { force: false } },
    { schema, sent: '{"force":"True"}', ran: { force: true } },
    { schema, sent: '{"force":"sure"}', ran: "bounces" },
    { schema, sent: '{"force":1}', ran: "bounces" },
  ],
});
