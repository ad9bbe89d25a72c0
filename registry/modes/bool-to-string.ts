import { fields, string } from "../case-schemas.js";
import { defineMode, type Site } from "../mode.js";
import { descriptionOf, isTextKey } from "../roles.js";

/** Elsewhere, `backup: true` for a file's name asks for a backup, not for a file called `true`. */
const takesTheWord = ({ key, optional, position, shape }: Site): boolean =>
  position === "field" &&
  !shape.members &&
  (key === "" ||
    key === "value" ||
    (isTextKey(key) && !optional) ||
    /\b(?:true|false)\b/.test(`${descriptionOf(shape)} ${shape.keyword("default")}`));

export const boolToString = defineMode<boolean>({
  name: "boolToString",
  summary: "`true` or `false` for a string becomes that word.",
  evidence: "The field is required text, a `value` or a map's entry, or its schema names the word.",
  step: "coerce",
  errorSignature: { expected: ["string"], received: ["boolean"], where: takesTheWord },
  guard: () => true,
  transform: String,
  cases: [
    { schema: fields({ value: string }), sent: '{"value":true}', ran: { value: "true" } },
    {
      schema: fields({ tls: { ...string, description: "true or false" } }),
      sent: '{"tls":false}',
      ran: { tls: "false" },
    },
    {
      schema: fields({ env: { type: "object", additionalProperties: string } }),
      sent: '{"env":{"CI":true}}',
      ran: { env: { CI: "true" } },
    },
    { schema: fields({}, { backup: string }), sent: '{"backup":true}', ran: "bounces" },
    { schema: fields({}, { body: string }), sent: '{"body":false}', ran: "bounces" },
  ],
});
