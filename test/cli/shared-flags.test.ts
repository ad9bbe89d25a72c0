import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Ajv } from "ajv";
import { describe, expect, it } from "vitest";
import { readConfig } from "../../src/cli/shared/config.js";
import { loadModes } from "../../src/cli/shared/load-modes.js";
import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";

function saved(name, content) {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, content);
  return file;
}

const MODES = `export default [{
  name: "yesForTrue",
  summary: "aye for a boolean",
  step: "coerce",
  errorSignature: { expected: ["boolean"], received: ["string"] },
  guard: (value) => value === "aye",
  transform: () => true,
  noteTemplate: ({ field }) => field + " ran as true.",
  rules: ["Write booleans as true or false."],
}];`;

describe("--config and --modes", () => {
  it("reach the coach, from files as Windows saves them", async () => {
    const properties = { ticket: { type: "string" }, urgent: { type: "boolean" } };
    const tools = [{ name: "open", inputSchema: { type: "object", properties, required: ["ticket"] } }];
    const record = { tools, call: { name: "open", arguments: '{"nr":"T-1","urgent":"aye"}' } };
    const config = JSON.stringify({ toolOptions: { open: { aliases: { nr: "ticket" } } } }, null, 2);
    const windows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;
    const { stdout, stderr } = await startCommand([
      "replay",
      saved("calls.jsonl", JSON.stringify(record)),
      "--json",
      ...["--config", saved("config.json", windows(config))],
      ...["--modes", saved("my modes #1.mjs", windows(MODES))],
    ]).ended;
    expect(stderr).toBe("");
    expect(JSON.parse(stdout).arguments).toEqual({ ticket: "T-1", urgent: true });
  });

  it("turn patterns into expressions, and find the log beside the config", async () => {
    const file = saved("c.json", '{"failures":[{"pattern":"quota","guidance":"Wait."}],"eventLog":"log.jsonl"}');
    expect(await readConfig(file)).toEqual({
      failures: [{ pattern: /quota/i, guidance: "Wait." }],
      eventLog: join(file, "..", "log.jsonl"),
    });
  });

  it("take comments, trailing commas and a $schema", async () => {
    const text =
      '// Ours.\r\n{ "$schema": "x.json", "models": { "a/*": { /* why */ "sentences": ["See http://a/*b*/",], } } }';
    expect(await readConfig(saved("c.jsonc", text))).toEqual({
      models: { "a/*": { sentences: ["See http://a/*b*/"] } },
    });
  });

  it("ship a JSON Schema that another validator reads", () => {
    const accepts = new Ajv().compile(JSON.parse(readFileSync("dist/config.schema.json", "utf8")));
    const section = {
      sentences: ["Be exact."],
      toolOptions: { read: { aliases: { fname: "path" } } },
      textCalls: "extract",
    };
    expect(accepts({ policy: { holdout: 0 }, models: { "qwen*": section } })).toBe(true);
    expect(accepts({ models: { "qwen*": { ...section, textCalls: "on" } } })).toBe(false);
  });

  it.each([
    ['{"polcy":{}}', "polcy is not a setting. Use host, policy,"],
    ['{"policy":{"holdout":"0.2"}}', "policy.holdout must be a number."],
    ['{"policy":{"holdout":20}}', "policy.holdout must be a share from 0 to below 1."],
    ['{"toolOptions":{"read":{"clamp":"limit"}}}', "toolOptions.read.clamp must be a list of field names."],
    ['{"textCalls":{"small":"on"}}', 'textCalls must be "auto", "off", "extract", "protocol", or'],
    ['{"failures":[{"pattern":"x"}]}', "failures.0.guidance is missing."],
    ['{"failures":[{"pattern":"(","guidance":""}]}', "Invalid regular expression"],
    ['{"store":"here"}', "store is set with --store"],
    ['{"__proto__":{}}', "__proto__ is not a setting."],
    ["[]", "The file must be an object."],
    ['{\n"notes":false\n"rules":false}', "not JSON at line 3: comma expected"],
    ["// Nothing yet.", "not JSON at line 1: value expected"],
    ['{"models":{"m":{},\n"m":{}}}', '"m" comes again at line 2'],
    ['{"models":{"m":{"examples":[{"tool":"t"}]}}}', "models.m.examples.0.request is missing."],
    ['{"models":{"m":{"aliases":{}}}}', "models.m.aliases is not a setting. Use sentences, examples, toolOptions"],
    [Buffer.from("\uFEFF{}", "utf16le"), "utf-8"],
    [" ".repeat(2 ** 20 + 1), "limit of 1 MiB"],
  ])("name the file and the mistake (%#)", async (content, message) => {
    const file = saved("config.json", content);
    const refusal = await readConfig(file).catch(String);
    expect(refusal).toContain(file);
    expect(refusal).toContain(message);
  });

  it.each([
    ["export const modes = [];", "default export must be a list of modes"],
    ['export default [{ name: "half" }];', 'The custom mode "half" needs'],
  ])("refuse the module %s", async (source, message) => {
    await expect(loadModes(saved("modes.mjs", source))).rejects.toThrow(message);
  });
});
