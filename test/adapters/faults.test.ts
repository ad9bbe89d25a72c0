import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { scriptedServer } from "../support/scripted-server.js";
import { CLIENTS } from "./clients.js";
import { callsIn, GOOD, HOPELESS, historyOf, resultsIn, STRINGIFIED, testCoach } from "./fixtures.js";

const READ = ["read_files", { paths: ["é.md"] }];
const NOTED = /^<repair_note>.+<\/repair_note>\nran$/s;
const PLAIN = /^ran$/;
const call = (text, name = "read_files") => ({ calls: [{ name, arguments: text }] });

/** What the model sends, what must run, the results in its history at the end, and those that only a retry shows. */
const FAULTS = {
  "a valid call": { script: [{ text: "Reading ☕.", calls: [GOOD] }], ran: [READ], results: [PLAIN] },
  "a stringified array": { script: [{ calls: [STRINGIFIED] }], ran: [READ], results: [NOTED] },
  "a quoted number": {
    script: [call('{"paths":["é.md"],"limit":"42"}')],
    ran: [["read_files", { paths: ["é.md"], limit: 42 }]],
    results: [NOTED],
  },
  "broken JSON": { script: [call("{'paths': ['é.md',]}")], ran: [READ], results: [NOTED] },
  "a cut-off call": {
    script: [{ text: "Removing it.", ...call('{"path":"/tmp/bu', "remove"), cutOff: true }, { calls: [GOOD] }],
    ran: [READ],
    results: [/ran$/],
    hidden: [/cut off/],
  },
  "a wrong-case name": { script: [call(GOOD.arguments, "Read_Files")], ran: [READ], results: [NOTED] },
  "an unknown name": {
    script: [call("{}", "format disk!"), { calls: [GOOD] }],
    ran: [READ],
    results: [NOTED],
    hidden: [/read_files/],
  },
  "a call as text": {
    script: [
      { text: `Let me look.\n<tool_call>\n{"name": "read_files", "arguments": ${GOOD.arguments}}\n</tool_call>` },
    ],
    ran: [READ],
    results: [/ran$/],
  },
  "a missing id": { script: [{ calls: [{ ...GOOD, id: null }] }], ran: [READ], results: [PLAIN] },
  "a duplicate id": {
    script: [
      {
        calls: [
          { ...GOOD, id: "call_0" },
          { name: "remove", arguments: '{"path":"b"}', id: "call_0" },
        ],
      },
    ],
    ran: [READ, ["remove", { path: "b" }]],
    results: [PLAIN, PLAIN],
  },
  "parallel calls with one bad": {
    script: [{ calls: [HOPELESS, STRINGIFIED] }, { calls: [STRINGIFIED] }],
    ran: [READ],
    results: [NOTED],
    hidden: [/path/, /Not run yet/],
  },
  "parallel calls with the last cut off": {
    script: [{ calls: [GOOD, { name: "remove", arguments: '{"path":"/tmp/bu' }], cutOff: true }, { calls: [GOOD] }],
    ran: [READ],
    results: [PLAIN],
    hidden: [/Not run yet/, /cut off/],
  },
};

describe.each(Object.entries(CLIENTS))("%s", (_, runLoop) => {
  describe.each([false, true])("streaming: %s", (stream) => {
    async function play(script, seed) {
      const server = await scriptedServer(script, { seed });
      const ran = [];
      const execute = (name, input) => {
        ran.push([name, input]);
        return "ran";
      };
      const fetch = wrapFetch(testCoach({ textCalls: "extract" }));
      const text = await runLoop({ origin: server.origin, fetch, stream, execute });
      return { text, ran, requests: server.requests };
    }

    test.each(Object.entries(FAULTS))("%s", async (fault, expected) => {
      // One more round shows that what was sent once is sent the same way again.
      const { text, ran, requests } = await play([...expected.script, { calls: [GOOD] }], fault.length);

      expect(text).toBe("Done.");
      expect(ran).toEqual([...expected.ran, READ]);
      const last = requests.at(-1);
      expect(resultsIn(last).map((result) => result.text)).toEqual(
        [...expected.results, PLAIN].map((pattern) => expect.stringMatching(pattern)),
      );
      const ids = callsIn(last).map(({ id }) => id);
      expect(resultsIn(last).map(({ id }) => id)).toEqual(ids);
      expect(new Set(ids).size).toBe(ids.length);
      for (const { name } of callsIn(last)) expect(name).toMatch(/^[\w-]+$/);
      const [retry] = requests.splice(1, expected.hidden ? 1 : 0);
      expect(retry && resultsIn(retry).map((result) => result.text)).toEqual(
        expected.hidden?.map((pattern) => expect.stringMatching(pattern)),
      );
      for (const earlier of requests) {
        expect(historyOf(last).slice(0, historyOf(earlier).length)).toEqual(historyOf(earlier));
      }
      expect(last.text).not.toMatch(/toolcoach|<tool_call>/);
    });

    test("a model that never gets it right ends the turn with the reason, and nothing runs", async () => {
      const { text, ran, requests } = await play(Array(9).fill({ calls: [HOPELESS] }), 7);
      expect(ran).toEqual([]);
      expect(requests).toHaveLength(3);
      expect(text).toMatch(/`remove` was not run.*path/s);
    });
  });
});
