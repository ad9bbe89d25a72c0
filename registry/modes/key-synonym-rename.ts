import { fields, integer, listOf, string } from "../case-schemas.js";
import { isFiller, renamed, synonymsOf, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene, UNCERTAIN } from "../mode.js";
import { fold } from "../spelling.js";
import { type Fields, isRecord } from "../values.js";

const FOLDER_KEY = /^(?:dir|folder)/;

/** `{ dir: "logs", name: "a.txt" }` as `{ path: "logs" }` would act on the whole folder. */
function mayWidenPath(sent: Fields, result: Fields, { shape }: Scene): boolean {
  const renamesFolder = Object.keys(sent).some((key) => FOLDER_KEY.test(fold(key)) && !Object.hasOwn(result, key));
  return renamesFolder && undeclaredKeys(result, shape).some((key) => !isFiller(result[key]));
}

const schema = fields({ path: string });

export const keySynonymRename = defineMode<Fields>({
  name: "keySynonymRename",
  summary: "A common synonym, the other of singular and plural, or a configured alias becomes the one declared key.",
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.properties.size > 0 },
  guard: (sent, { shape }) => undeclaredKeys(sent, shape).length > 0,
  transform(sent, scene) {
    const result = renamed(sent, scene.shape, (key) => synonymsOf(key, scene.shape, scene.tool));
    return isRecord(result) && mayWidenPath(sent, result, scene) ? UNCERTAIN : result;
  },
  cases: [
    { schema, sent: '{"file_path":"a"}', ran: { path: "a" } },
    { schema: fields({ entries: listOf(string) }), sent: '{"entry":"a"}', ran: { entries: ["a"] } },
    { schema, options: { aliases: { where: "path" } }, sent: '{"where":"a"}', ran: { path: "a" } },
    { schema, sent: '{"file":"a","filename":"b"}', ran: "bounces" },
    { schema: fields({ file: string }, { dir: string }), sent: '{"path":"a"}', ran: "bounces" },
    { schema: fields({}, { path: string }), sent: '{"file":"a"}', ran: "untouched" },
    { schema: fields({ paths: listOf(string) }), sent: '{"files":["a"]}', ran: { paths: ["a"] } },
    { schema: fields({ max: integer }, { path: string }), sent: '{"max":"2","file":"a"}', ran: { max: 2, path: "a" } },
    { schema, sent: '{"dir":"logs","name":"a.txt"}', ran: "bounces" },
  ],
});
