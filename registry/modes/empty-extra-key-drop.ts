import { boolean, closed, fields } from "../case-schemas.js";
import { undeclaredKeys } from "../keys.js";
import { defineMode, type Scene } from "../mode.js";
import { type Fields, without } from "../values.js";

const fillers = (sent: Fields, { shape }: Scene): string[] =>
  undeclaredKeys(sent, shape).filter((key) => sent[key] === null || sent[key] === "");

const schema = closed(fields({ all: boolean }));

export const emptyExtraKeyDrop = defineMode<Fields>({
  name: "emptyExtraKeyDrop",
  summary: 'A key that the schema refuses is left out if it holds null or `""`. One that holds a value bounces.',
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.extraKeys === "refused" },
  guard: (sent, scene) => fillers(sent, scene).length > 0,
  transform: (sent, scene) => without(sent, fillers(sent, scene)),
  cases: [
    { schema, sent: '{"all":true,"reason":""}', ran: { all: true } },
    { schema, sent: '{"all":true,"preview":false}', ran: "bounces" },
    { schema, sent: '{"all":true,"only":[]}', ran: "bounces" },
  ],
});
