import { fields, integer, listOf, string } from "../case-schemas.js";
import { isFiller, renamed, synonymsOf, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene, UNCERTAIN } from "../mode.js";
import { COMMAND_KEYS } from "../roles.js";
import { fold } from "../spelling.js";
import { type Fields, isRecord } from "../values.js";

/** Keys in which a model explains itself, and which change nothing that a tool does. */
const REMARK = /^(?:reason(?:ing)?|description|explanation|justification|thoughts?|purpose|intent)$/;

/**
 * A model that uses other names has another tool in mind, and the rest of its keys may matter as much:
 * `{ dir, name }` as `{ path }` would act on the whole folder, and `{ cmd, args }` would lose its `--dry-run`.
 */
const leavesStrays = (result: Fields, { shape }: Scene): boolean =>
  shape.extraKeys === "unmentioned" &&
  undeclaredKeys(result, shape).some((key) => !isFiller(result[key]) && !REMARK.test(fold(key)));

/** `commands: ["ls", "pwd"]` is several commands, not the words of one. */
const listsCommands = ({ commands, cmds, scripts }: Fields, result: Fields): boolean =>
  [commands, cmds, scripts].some(
    (list) => Array.isArray(list) && list.length > 1 && [...COMMAND_KEYS].some((key) => result[key] === list),
  );

const schema = fields({ path: string });

export const keySynonymRename = defineMode<Fields>({
  name: "keySynonymRename",
  summary: "A common synonym, the other of singular and plural, or a configured alias becomes the one declared key.",
  step: "rename",
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.properties.size > 0 },
  guard: (sent, { shape }) => undeclaredKeys(sent, shape).length > 0,
  transform(sent, scene) {
    const result = renamed(sent, scene.shape, (key) => synonymsOf(key, scene.shape, scene.tool));
    return isRecord(result) && (leavesStrays(result, scene) || listsCommands(sent, result)) ? UNCERTAIN : result;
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
    { schema, sent: '{"file":"a","reason":"asked"}', ran: { path: "a", reason: "asked" } },
    { tools: ["bash"], schema: fields({ command: string }), sent: '{"commands":["ls","pwd"]}', ran: "bounces" },
  ],
});
