import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { wrapFetch } from "toolcoach/fetch";
import { describe, expect, test } from "vitest";
import { converse, hosts, modelOn } from "../ai-sdk/host.js";
import { failWith, scriptedServer } from "../support/scripted-server.js";
import { OPENING } from "./chat-client.js";
import { CLIENTS, OLLAMA_CLIENT } from "./clients.js";
import { CHAT_TOOLS, testCoach } from "./fixtures.js";
import { gatewayFor } from "./gateway-process.js";
import { ENVELOPE, HONEST_REPLIES, LOST_TURNS, PARSER_ERROR, UNRELATED_ERROR } from "./lost-turns.js";

const READ = ["read_files", { paths: ["é.md"] }];

const throughFetch = (runLoop, stream) => async (server, required) => {
  const ran = [];
  const execute = (name, input) => ran.push([name, input]) && "ran";
  const text = await runLoop({ origin: server.origin, fetch: wrapFetch(testCoach()), stream, required, execute });
  return { ran, text };
};

const throughMiddleware = (host) => async (server, required) => {
  const prepareStep = ({ stepNumber }) => (required && stepNumber === 0 ? { toolChoice: "required" } : {});
  const errors = [];
  const model = modelOn(host, server, testCoach());
  const settings = {
    prepareStep,
    onError: ({ error }) => errors.push(error),
    tools: { remove: host.ai.tool({ inputSchema: host.ai.jsonSchema({}) }) },
  };
  const seen = await converse(host, model, settings).catch((error) => errors.push(error));
  if (errors.length > 0) throw new Error(errors[0].message);
  return { ran: seen.ran.map((input) => ["read_files", input]), text: seen.text };
};

const throughPython = (mode) => async (server) => {
  const gateway = await gatewayFor(server);
  const script = fileURLToPath(new URL("ollama_loop.py", import.meta.url));
  const request = JSON.stringify({ model: "m", tools: CHAT_TOOLS, messages: OPENING });
  const { stdout } = await promisify(execFile)(process.env.TOOLCOACH_TEST_PYTHON, [
    script,
    new URL(gateway.url).origin,
    mode,
    request,
  ]);
  const { error, ...seen } = JSON.parse(stdout);
  if (error) throw new Error(error);
  return seen;
};

const LOOPS = [
  ...Object.entries({ ...CLIENTS, ...OLLAMA_CLIENT }).flatMap(([name, runLoop]) =>
    [false, true].map((stream) => [`${name}, streaming: ${stream}`, throughFetch(runLoop, stream)]),
  ),
  ...hosts.map((host) => [`AI SDK ${host.major}, ${host.mode}`, throughMiddleware(host)]),
  ...(process.env.TOOLCOACH_TEST_PYTHON ? ["whole", "stream"] : []).map((mode) => [
    `ollama for Python, ${mode}`,
    throughPython(mode),
  ]),
];

describe.each(LOOPS)("%s", (name, run) => {
  const faults = Object.entries(LOST_TURNS).filter(([, { except }]) => !except?.test(name));

  test.each(faults)("ends in the right call when %s", async (_, { script, required }) => {
    const server = await scriptedServer(script);
    expect(await run(server, required)).toEqual({ ran: [READ], text: "Done." });
    expect(server.requests).toHaveLength(script.length + 1);
    expect(server.requests.at(-1).text).not.toMatch(/Your last|no reply|does not run|must be a tool call/);
  });

  test.each(Object.entries(HONEST_REPLIES))("leaves %s alone", async (_, text) => {
    const server = await scriptedServer([{ text }]);
    expect(await run(server)).toEqual({ ran: [], text });
    expect(server.requests).toHaveLength(1);
  });

  test("relays an unrelated error at once", async () => {
    const server = await scriptedServer([UNRELATED_ERROR]);
    await expect(run(server)).rejects.toThrow("CUDA out of memory");
    expect(server.requests).toHaveLength(1);
  });

  test("gives the first error when the parser never stops failing", async () => {
    const first = failWith(500, { ...PARSER_ERROR, message: `First: ${PARSER_ERROR.message}` });
    const server = await scriptedServer([first, ...Array(5).fill(failWith(500, PARSER_ERROR))]);
    await expect(run(server)).rejects.toThrow("First:");
    expect(server.requests).toHaveLength(3);
  });

  test.each([
    ["says that it was only showing it", { text: "That was only an example." }],
    ["cannot be asked again", UNRELATED_ERROR],
  ])("gives a call in text as it came when the model %s", async (_, next) => {
    const text = `Like this:\n${ENVELOPE}`;
    expect(await run(await scriptedServer([{ text }, next]))).toEqual({ ran: [], text });
  });
});
