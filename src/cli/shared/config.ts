import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type Static, type TProperties, Type } from "@sinclair/typebox";
import { Errors, type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { neutralise } from "../../../prompts/neutralise.js";
import { type CoachOptions, settingsOf } from "../../coach/options.js";
import { TEXT_CALL_MODES } from "../../conversation/context.js";
import { messageOf } from "../../runtime.js";
import { completePolicy } from "../../teaching/index.js";
import { GatewayConfig } from "./gateway-config.js";
import { parseJsonWithComments } from "./json-with-comments.js";

const MAX_BYTES = 1024 * 1024;

const settings = <Properties extends TProperties>(properties: Properties) =>
  Type.Partial(Type.Object(properties), { additionalProperties: false, description: "an object" });
const Switch = Type.Boolean({ description: "true or false" });
const Text = Type.String({ description: "a string" });
const FieldNames = Type.Array(Text, { description: "a list of field names" });

const ToolOptions = settings({
  aliases: Type.Record(Type.String(), Text),
  nameAliases: Type.Array(Text, { description: "a list of names" }),
  valueAliases: Type.Record(Type.String(), Type.Record(Type.String(), Text)),
  primaryField: Text,
  shellFields: FieldNames,
  pathFields: FieldNames,
  clamp: FieldNames,
  pairedDefaults: Type.Record(Type.String(), Type.Record(Type.String(), Type.Unknown())),
  lenient: Switch,
  hostValidates: Switch,
});

const TextCallMode = Type.Union(
  TEXT_CALL_MODES.map((mode) => Type.Literal(mode)),
  { description: '"auto", "off", "extract" or "protocol"' },
);

const exactly = <Properties extends TProperties>(properties: Properties) =>
  Type.Object(properties, { additionalProperties: false });

const Sentence = Type.Union([Text, exactly({ tool: Text, sentence: Text }), exactly({ mode: Text, sentence: Text })], {
  description: "a string, { tool, sentence } or { mode, sentence }",
});

const Example = exactly({
  tool: Text,
  request: Type.String({ description: "a string", title: "In a person's words, without the tool's name" }),
  arguments: Type.Record(Type.String(), Type.Unknown()),
  result: Text,
  as: Type.Optional(Type.Union([Type.Literal("turns"), Type.Literal("text")], { description: '"turns" or "text"' })),
});

const ModelSection = settings({
  sentences: Type.Array(Sentence),
  examples: Type.Array(Example),
  toolOptions: Type.Record(Type.String(), ToolOptions),
  textCalls: TextCallMode,
});

// The coach checks the ranges.
const Policy = settings(
  Object.fromEntries(
    Object.entries(completePolicy()).map(([name, value]) => [
      name,
      Type.Number({ description: "a number", default: value }),
    ]),
  ),
);

/** The coach's options that are data. The build ships it as `config.schema.json`. A `description` follows "must be". */
export const Config = settings({
  host: Text,
  policy: Policy,
  toolOptions: Type.Record(Type.String(), ToolOptions),
  models: Type.Record(Type.String(), ModelSection, { title: "By model name, in which * stands for any text" }),
  textCalls: Type.Union([Type.Literal(false), TextCallMode, Type.Record(Type.String(), TextCallMode)], {
    description: '"auto", "off", "extract", "protocol", or an object that gives one of them for each model',
  }),
  failures: Type.Array(exactly({ pattern: Text, guidance: Text })),
  suspectNotes: Switch,
  enabled: Switch,
  repair: Switch,
  notes: Switch,
  rules: Switch,
  eventLog: Type.Union([Switch, Text], { description: "a file's path, or false" }),
  gateway: GatewayConfig,
  $schema: Text,
});

function explain({ type, path, schema }: ValueError): string {
  const field = path === "" ? "The file" : neutralise(path.slice(1).replaceAll("/", "."), 200);
  const [, flag] = /^(?:\/gateway)?\/(store|modes)$/.exec(path) ?? [];
  if (flag) return `${flag} is set with --${flag} or TOOLCOACH_${flag.toUpperCase()}, not in this file.`;
  if (type === ValueErrorType.ObjectRequiredProperty) return `${field} is missing.`;
  if (type === ValueErrorType.ObjectAdditionalProperties) {
    return `${field} is not a setting. Use ${Object.keys(schema.properties).join(", ")}.`;
  }
  return `${field} must be ${schema.description ?? (schema.type === "array" ? "a list" : "an object")}.`;
}

async function readText(file: string): Promise<string> {
  if ((await stat(file)).size > MAX_BYTES) throw new Error("It is larger than the limit of 1 MiB.");
  return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(file));
}

function optionsFrom(
  { failures, eventLog, $schema, gateway, ...rest }: Static<typeof Config>,
  file: string,
): CoachOptions {
  const options = {
    ...rest,
    failures: failures?.map(({ pattern, guidance }) => ({ pattern: new RegExp(pattern, "i"), guidance })),
    eventLog: typeof eventLog === "string" ? resolve(dirname(file), eventLog) : eventLog,
  };
  // Throws here, where the message can name the file.
  settingsOf(options);
  return options;
}

/** Throws an error that names the file and the field. */
async function read<Part>(file: string, partOf: (config: Static<typeof Config>) => Part): Promise<Part> {
  try {
    const config = parseJsonWithComments(await readText(file));
    const problem = Errors(Config, config).First();
    if (problem) throw new Error(explain(problem));
    return partOf(config as Static<typeof Config>);
  } catch (error) {
    throw new Error(`Cannot use the config file ${file}: ${neutralise(messageOf(error), 400)}`);
  }
}

/** The coach's options in the file of `--config`. */
export const readConfig = (file: string): Promise<CoachOptions> => read(file, (config) => optionsFrom(config, file));

export const readGatewayConfig = (file: string): Promise<GatewayConfig> =>
  read(file, ({ gateway = {} }) =>
    gateway.record ? { ...gateway, record: resolve(dirname(file), gateway.record) } : gateway,
  );
