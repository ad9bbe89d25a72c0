import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, it } from "vitest";
import { HOPELESS, STRINGIFIED } from "../adapters/fixtures.js";
import { startCommand } from "../store/processes.js";
import { scriptedServer } from "../support/scripted-server.js";
import { configFile, serving, startServe } from "./helpers.js";

const hopeless = () => scriptedServer(Array(9).fill({ calls: [HOPELESS] }));
const UNUSED = "http://127.0.0.1:1/v1";

async function statusUnder(host, { origin }) {
  const [response] = await once(get(`${origin}/metrics`, { headers: { host } }), "response");
  return response.resume().statusCode;
}

it.each([
  ["the file", [], {}, 1],
  ["the file, past an empty variable", [], { TOOLCOACH_RETRIES: " " }, 1],
  ["a variable before the file", [], { TOOLCOACH_RETRIES: "0\r" }, 0],
  ["a flag before both", ["--retries", "3"], { TOOLCOACH_RETRIES: "wrong" }, 3],
])("takes %s", async (_, flags, env, retries) => {
  const server = await hopeless();
  const config = `\uFEFF{ // Ours\r\n"gateway": { "upstream": "${server.url}", "retries": 1 } }\r\n`;
  await (await serving(flags, { TOOLCOACH_CONFIG: configFile(config), ...env })).chat();
  expect(server.requests).toHaveLength(1 + retries);
});

it.each([
  [
    "the file",
    (upstream) => {
      const gateway = { upstream, port: 0, retries: 0, whenRetriesEnd: "host", marker: true, allowHost: ["a", "b"] };
      return { TOOLCOACH_PORT: "", TOOLCOACH_CONFIG: configFile({ gateway }) };
    },
  ],
  [
    "variables",
    (upstream) => ({
      TOOLCOACH_UPSTREAM: upstream,
      TOOLCOACH_RETRIES: "0",
      TOOLCOACH_WHEN_RETRIES_END: "host",
      TOOLCOACH_MARKER: "True",
      TOOLCOACH_ALLOW_HOST: "a, b",
      TOOLCOACH_BIND: "",
      TOOLCOACH_CONFIG: "",
    }),
  ],
])("runs from %s alone", async (_, envFor) => {
  const server = await scriptedServer([{ calls: [STRINGIFIED, HOPELESS] }]);
  const gateway = await serving([], envFor(server.url));
  expect(gateway.origin).toMatch(/^http:\/\/127\.0\.0\.1:(?!8787)/);
  const [{ message }] = (await (await gateway.chat()).json()).choices;
  expect(message.tool_calls).toMatchObject([{ toolcoach: {} }, { function: HOPELESS }]);
  expect([await statusUnder("b", gateway), await statusUnder("c", gateway)]).toEqual([200, 403]);
});

it("records beside the config file that asks for it, and says so", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const config = configFile({ gateway: { upstream: server.url, record: "calls.jsonl" } });
  const gateway = await serving(["--config", config]);
  await gateway.chat();
  expect((await gateway.stop()).stderr).toContain("recording faulty calls");
  expect(readFileSync(join(config, "..", "calls.jsonl"), "utf8")).toContain("read_files");
});

it("lets a variable turn a switch off, and ignores the port variable that Kubernetes sets", async () => {
  const server = await scriptedServer([{ calls: [STRINGIFIED] }]);
  const config = configFile({ gateway: { upstream: server.url, port: 0, marker: true } });
  const gateway = await serving(["--config", config], { TOOLCOACH_MARKER: "0", TOOLCOACH_PORT: "tcp://127.0.0.1:1" });
  expect(await (await gateway.chat()).text()).not.toContain("toolcoach");
});

it.each([
  [["--upstream", UNUSED, "--upstream", `${UNUSED}?key=hunter2`], {}, "--upstream can be given once"],
  [[], {}, "Name the model's server with --upstream"],
  [["--upstream", UNUSED], { TOOLCOACH_TIMEOUT: "0" }, "Cannot use TOOLCOACH_TIMEOUT. Give a whole number from 1"],
  [["--upstream", UNUSED], { TOOLCOACH_MARKER: "maybe" }, "Cannot use TOOLCOACH_MARKER. Give true or false."],
  [["--upstream", UNUSED], { TOOLCOACH_WHEN_RETRIES_END: "stop" }, "explain, host"],
])("does not start with %j and %j", async (flags, env, message) => {
  const { code, stderr } = await startServe(flags, env).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
  expect(stderr).not.toContain("hunter2");
});

it.each([
  [{ port: "8787" }, "gateway.port must be a whole number from 0 to 65535"],
  [{ bind: "" }, "gateway.bind must be a string that is not empty"],
  [{ "allow-host": [] }, "gateway.allow-host is not a setting"],
  [{ store: "here" }, "store is set with --store or TOOLCOACH_STORE"],
])("names the mistake in the section %j", async (gateway, message) => {
  const { code, stderr } = await startServe(["--upstream", UNUSED, "--config", configFile({ gateway })]).ended;
  expect([code, stderr]).toEqual([1, expect.stringContaining(message)]);
});

it.each(["serve", "run"])("has a setting in the file for every flag of %s that can be shared", async (command) => {
  const { stdout } = await startCommand([command, "--help"]).ended;
  const flags = [...stdout.matchAll(/^ {2}--(?!no-)([\w-]+)/gm)].map(([, flag]) =>
    flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase()),
  );
  const { gateway } = JSON.parse(readFileSync("dist/config.schema.json", "utf8")).properties;
  const personal = ["store", "config", "modes"];
  expect(flags).toContain("whenRetriesEnd");
  expect(flags.filter((flag) => !(flag in gateway.properties) && !personal.includes(flag))).toEqual([]);
});
