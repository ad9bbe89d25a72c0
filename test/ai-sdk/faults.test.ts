import { describe, expect, it } from "vitest";
import { z } from "zod";
import { scriptedServer } from "../support/scripted-server.js";
import { TOKENS } from "../support/wire-replies.js";
import { coachWith, converse, hosts, modelOn, read, schema, toolMessages } from "./host.js";

const good = read('{"paths":["é.txt"]}');
const input = { paths: ["é.txt"] };
const NOTE = /^<repair_note>.*<\/repair_note>\n\{"text":"contents"\}$/s;
const RESULT = /^\{"text":"contents"\}$/;

// `told` is what the model reads as tool results in the last request.
const faults = {
  "stringified array": { script: [{ calls: [read('{"paths":"[\\"é.txt\\"]"}')] }], told: [NOTE] },
  "quoted number": {
    script: [{ calls: [read('{"paths":["é.txt"],"limit":"42"}')] }],
    ran: { ...input, limit: 42 },
    told: [NOTE],
  },
  "broken JSON": { script: [{ calls: [read("{paths: ['é.txt',],}")] }], told: [NOTE] },
  "cut-off call": {
    script: [{ calls: [read('{"paths":["é.txt"],"limit":4')], cutOff: true }, { calls: [good] }],
    told: [NOTE],
  },
  "wrong-case name": { script: [{ calls: [{ ...good, name: "Read_Files" }] }], told: [NOTE] },
  "call as text": {
    script: [{ text: 'On it.\n<tool_call>\n{"name":"read_files","arguments":{"paths":["é.txt"]}}\n</tool_call>' }],
    told: [NOTE],
  },
  "missing id": { script: [{ calls: [{ ...good, id: null }] }], told: [RESULT] },
  "parallel calls with one bad": {
    script: [{ calls: [read('{"paths":null}'), good] }, { calls: [good] }],
    told: [NOTE],
  },
};

describe.each(hosts)("AI SDK $major, $mode", (host) => {
  const tools = { Zod: {}, jsonSchema: { inputSchema: host.ai.jsonSchema(z.toJSONSchema(schema, { io: "input" })) } };

  describe.each(Object.entries(tools))("with a %s tool", (_, tool) => {
    it.each(Object.entries(faults))("%s", async (fault, { script, ran = input, told }) => {
      const server = await scriptedServer(script, { seed: fault.length });
      const seen = await converse(host, modelOn(host, server, coachWith({ textCalls: "extract" })), { tool });

      expect(seen.ran).toEqual([ran]);
      expect(seen.text).toBe("Done.");
      expect(seen.steps[0].toolCalls).toMatchObject([{ toolName: "read_files", input: ran }]);
      expect(JSON.stringify([seen.messages, seen.parts.filter(({ type }) => /-delta$/.test(type))])).not.toMatch(
        /repair_note|<tool_call>/,
      );
      expect(seen.usage.outputTokens).toBe(seen.steps.length * TOKENS.output);

      const last = server.requests.at(-1);
      const calls = last.body.messages.flatMap((message) => message.tool_calls ?? []);
      expect(toolMessages(last).map(({ content }) => content)).toEqual(told.map((text) => expect.stringMatching(text)));
      expect(toolMessages(last).map((message) => message.tool_call_id)).toEqual(calls.map(({ id }) => id));
      expect(calls.map((call) => JSON.parse(call.function.arguments)).at(-1)).toEqual(ran);
      expect(last.text).not.toContain("toolcoach");
    });
  });
});
