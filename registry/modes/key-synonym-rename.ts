import { fields, integer, listOf, string } from "../case-schemas.js";
import { aliasedBy, differInNumber, renamed, synonymsOf, undeclaredKeys } from "../keys.js";
import { defineMode, type Scene } from "../mode.js";
import { COMMAND_KEYS, isPatternKey, namesDirectory } from "../roles.js";
import { wordsOf } from "../spelling.js";
import { type Fields, isRecord } from "../values.js";

/** Words alone mean the same as a query, a glob and a regex. */
const PLAIN_WORDS = /^[\p{L}\p{N}_ -]+$/u;

/** A `dir` sent to `write_file` is where the file goes, and a `file` sent to `remove_dir` is not the directory. */
function namesOtherKind(key: string, toolName: string): boolean {
  const words = wordsOf(toolName);
  const [isForFile, isForDirectory] = [words.includes("file"), words.some(namesDirectory)];
  if (isForFile === isForDirectory) return false;
  return wordsOf(key).some((word) => (isForFile ? namesDirectory(word) : word.startsWith("file")));
}

/** Whether a value means under the declared key what it meant under its own. */
function keepsMeaning(key: string, value: unknown, target: string, { shape, tool }: Scene): boolean {
  if (namesOtherKind(key, tool.name)) return false;
  // A `path` with an extension names a file, which no field for a directory takes.
  if (key === "path" && wordsOf(target).some(namesDirectory) && /\w\.\w{1,5}$/.test(String(value))) return false;
  if (isPatternKey(key) !== isPatternKey(target)) return typeof value === "string" && PLAIN_WORDS.test(value);
  if (!differInNumber(key, target)) return true;
  // A list under `commands` is several commands, and one under `command` is the words of one.
  if (Array.isArray(value)) return value.length < 2 || !(COMMAND_KEYS.has(key) || COMMAND_KEYS.has(target));
  // Between single values, `row` is a position and `rows` a count.
  return isRecord(value) || shape.properties.get(target)?.kinds?.has("array") === true;
}

function targetsFor(key: string, value: unknown, scene: Scene): readonly string[] {
  const aliased = aliasedBy(key, scene.shape, scene.tool);
  if (aliased.length > 0 || !scene.failing) return aliased;
  const synonyms = synonymsOf(key, scene.shape, scene.tool);
  return synonyms.every((target) => keepsMeaning(key, value, target, scene)) ? synonyms : [];
}

const schema = fields({ path: string });
const paged = { schema: fields({ path: string }, { offset: integer }), options: { aliases: { start: "offset" } } };

export const keySynonymRename = defineMode<Fields>({
  name: "keySynonymRename",
  summary:
    "A common synonym or the other of singular and plural becomes the declared key. So does an alias, also on valid calls.",
  evidence: "An alias says so, or one key fits and the value means the same under it.",
  step: "rename",
  onValid: true,
  errorSignature: { expected: ["object"], received: ["object"], where: ({ shape }) => shape.properties.size > 0 },
  guard: (sent, { shape }) => undeclaredKeys(sent, shape).length > 0,
  transform: (sent, scene) => renamed(sent, scene.shape, (key) => targetsFor(key, sent[key], scene)),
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
    { schema: fields({ dir: string }), sent: '{"path":"logs/a.txt"}', ran: "bounces" },
    { tools: ["list_files"], schema, sent: '{"directory":"logs"}', ran: { path: "logs" } },
    { tools: ["delete_file"], schema, sent: '{"directory":"logs"}', ran: "bounces" },
    { tools: ["remove_dir"], schema, sent: '{"filename":"logs"}', ran: "bounces" },
    { schema, sent: '{"file":"a","reason":"asked"}', ran: "bounces" },
    { tools: ["bash"], schema: fields({ command: string }), sent: '{"commands":["ls","pwd"]}', ran: "bounces" },
    { ...paged, sent: '{"path":"a","start":40}', ran: { path: "a", offset: 40 } },
    { ...paged, sent: '{"path":"a","start":40,"offset":2}', ran: "bounces" },
    {
      ...paged,
      schema: { ...paged.schema, additionalProperties: true },
      sent: '{"path":"a","start":4}',
      ran: { path: "a", offset: 4 },
    },
    { schema: fields({ pattern: string }), sent: '{"query":"tide table"}', ran: { pattern: "tide table" } },
    { schema: fields({ pattern: string }), sent: '{"query":"a.b"}', ran: "bounces" },
    { schema: fields({ pattern: string }), sent: '{"regex":"a"}', ran: "bounces" },
    { schema: fields({ days: integer }), sent: '{"day":14}', ran: "bounces" },
    { schema: fields({ page: integer }), sent: '{"pages":3}', ran: "bounces" },
    { schema: fields({ commands: listOf(string) }), sent: '{"command":["ls","-l"]}', ran: "bounces" },
  ],
});
