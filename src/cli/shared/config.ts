import { readFile, stat } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { type Static, type TProperties, Type } from "@sinclair/typebox";
import { Errors, type ValueError, ValueErrorType } from "@sinclair/typebox/errors";
import { neutralise } from "../../../prompts/neutralise.js";
import type { ModelSection } from "../../coach/model-sections.js";
import { type CoachOptions, settingsOf } from "../../coach/options.js";
import { messageOf } from "../../runtime.js";

const MAX_BYTES = 1024 * 1024;

const settings = <Properties extends TProperties>(properties: Properties) =>
  Type.Partial(Type.Object(properties), { additionalProperties: false, description: "an object" });
const Switch = Type.Boolean({ description: "true or false" });
const Text = Type.String({ description: "a string" });
const FieldNames = Type.Array(Text, { description: "a list of field names" });

const ToolOptions = settings({
  aliases: Type.Record(Type.String(), Text),
  primaryField: Text,
  shellFields: FieldNames,
  pathFields: FieldNames,
  clamp: FieldNames,
  pairedDefaults: Type.Record(Type.String(), Type.Record(Type.String(), Type.Unknown())),
  lenient: Switch,
  hostValidates: Switch,
});

const TextCallMode = Type.Union([
  Type.Literal("auto"),
  Type.Literal("off"),
  Type.Literal("extract"),
  Type.Literal("protocol"),
]);

/** The coach's options that are data. */
const Config = settings({
  host: Text,
  // The coach checks the names and the ranges.
  policy: Type.Record(Type.String(), Type.Number({ description: "a number" })),
  toolOptions: Type.Record(Type.String(), ToolOptions),
  // The coach checks each section's lessons.
  models: Type.Record(
    Type.String(),
    Type.Unsafe<ModelSection>(Type.Object({ toolOptions: Type.Optional(Type.Record(Type.String(), ToolOptions)) })),
  ),
  textCalls: Type.Union([Type.Literal(false), TextCallMode, Type.Record(Type.String(), TextCallMode)], {
    description: '"auto", "off", "extract", "protocol", or an object that gives one of them for each model',
  }),
  failures: Type.Array(Type.Object({ pattern: Text, guidance: Text }, { additionalProperties: false })),
  suspectNotes: Switch,
  enabled: Switch,
  repair: Switch,
  notes: Switch,
  rules: Switch,
  eventLog: Type.Union([Switch, Text], { description: "a file's path, or false" }),
});

function explain({ type, path, schema }: ValueError): string {
  const field = path === "" ? "The file" : neutralise(path.slice(1).replaceAll("/", "."), 200);
  if (path === "/store" || path === "/modes") return `${field} is set with --${field}, not in this file.`;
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

function optionsFrom({ failures, eventLog, ...rest }: Static<typeof Config>, file: string): CoachOptions {
  const options = {
    ...rest,
    failures: failures?.map(({ pattern, guidance }) => ({ pattern: new RegExp(pattern, "i"), guidance })),
    eventLog: typeof eventLog === "string" ? resolve(dirname(file), eventLog) : eventLog,
  };
  // Throws here, where the message can name the file.
  settingsOf(options);
  return options;
}

/** Reads the file of `--config`. Throws an error that names the file and the field. */
export async function readConfig(file: string): Promise<CoachOptions> {
  try {
    const config = JSON.parse(await readText(file));
    const problem = Errors(Config, config).First();
    if (problem) throw new Error(explain(problem));
    return optionsFrom(config, file);
  } catch (error) {
    throw new Error(`Cannot use the config file ${file}: ${neutralise(messageOf(error), 400)}`);
  }
}
