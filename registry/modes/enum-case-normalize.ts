import { fields, oneOfWords } from "../case-schemas.js";
import { defineMode, type Shape, UNCERTAIN } from "../mode.js";
import { fold } from "../spelling.js";
import { onlyOne } from "../values.js";

function membersSpelled(value: string | boolean, { members = [] }: Shape): unknown[] {
  const sent = fold(String(value));
  return members.filter((member) => typeof member === "string" && fold(member) === sent);
}

const schema = fields({ state: oneOfWords("open", "on_hold", "A") });

export const enumCaseNormalize = defineMode<string | boolean>({
  name: "enumCaseNormalize",
  summary: "A value that differs from one allowed value only in case, padding or separators becomes that value.",
  step: "coerce",
  errorSignature: {
    expected: ["string"],
    received: ["string", "boolean"],
    where: (site) => site.shape.members !== undefined,
  },
  guard: (value, { shape }) => membersSpelled(value, shape).length > 0,
  transform: (value, { shape }) => onlyOne(membersSpelled(value, shape)) ?? UNCERTAIN,
  cases: [
    { schema, sent: '{"state":" OPEN"}', ran: { state: "open" } },
    { schema, sent: '{"state":"On hold"}', ran: { state: "on_hold" } },
    { schema: fields({ pets: oneOfWords("True", "any") }), sent: '{"pets":true}', ran: { pets: "True" } },
    { schema, sent: '{"state":"opened"}', ran: "bounces" },
    { schema, sent: '{"state":"A-"}', ran: "bounces" },
    { schema: fields({ unit: oneOfWords("Mb", "MB") }), sent: '{"unit":"mb"}', ran: "bounces" },
  ],
});
