import { boolean, closed, fields, string } from "../case-schemas.js";
import { isFiller, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene } from "../mode.js";
import { isTextKey } from "../roles.js";
import { wordsOf } from "../spelling.js";
import { type Fields, without } from "../values.js";

/** `new_value: ""` beside an absent `value`, or `due_date: null` beside an absent `due`, may mean "clear it". */
function mayClearField(key: string, sent: Fields, { shape }: Scene): boolean {
  const words = wordsOf(key);
  const isAkin = (name: string) => isTextKey(name) || wordsOf(name).some((word) => words.includes(word));
  return [...shape.properties].some(
    ([name, field]) => !Object.hasOwn(sent, name) && isAkin(name) && field.accepts(sent[key]),
  );
}

const fillers = (sent: Fields, scene: Scene): string[] =>
  undeclaredKeys(sent, scene.shape).filter((key) => isFiller(sent[key]) && !mayClearField(key, sent, scene));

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
    { schema: closed(fields({ path: string })), sent: '{"path":"a","file":null}', ran: { path: "a" } },
    { schema: closed(fields({}, { due: { type: ["string", "null"] } })), sent: '{"due_date":null}', ran: "bounces" },
  ],
});
