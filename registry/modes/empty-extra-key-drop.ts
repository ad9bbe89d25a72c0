import { boolean, closed, fields, string } from "../case-schemas.js";
import { saysNothing, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene } from "../mode.js";
import { type Fields, without } from "../values.js";

const fillers = (sent: Fields, scene: Scene): string[] =>
  undeclaredKeys(sent, scene.shape).filter((key) => saysNothing(key, sent, scene.shape));

const schema = closed(fields({ all: boolean }));

export const emptyExtraKeyDrop = defineMode<Fields>({
  name: "emptyExtraKeyDrop",
  summary: 'A key that the schema refuses is left out if it holds null or `""`.',
  evidence: "The key is refused and empty, and can clear no absent field.",
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.extraKeys === "refused" },
  guard: (sent, scene) => fillers(sent, scene).length > 0,
  transform: (sent, scene) => without(sent, fillers(sent, scene)),
  cases: [
    { schema, sent: '{"all":true,"reason":""}', ran: { all: true } },
    { schema, sent: '{"all":true,"preview":false}', ran: "bounces" },
    { schema, sent: '{"all":true,"--preview":null}', ran: "bounces" },
    { schema, sent: '{"all":true,"preview=true":""}', ran: "bounces" },
    { schema, sent: '{"all":true,"only":[]}', ran: "bounces" },
    { schema: closed(fields({ path: string })), sent: '{"path":"a","file":null}', ran: { path: "a" } },
    { schema: closed(fields({}, { due: { type: ["string", "null"] } })), sent: '{"due_date":null}', ran: "bounces" },
  ],
});
