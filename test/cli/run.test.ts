import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CHAT_TOOLS, GOOD, HOPELESS, STRINGIFIED } from "../adapters/fixtures.js";
import { failWith, listing } from "../gateway/helpers.js";
import { filesIn, temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";
import { scriptedServer } from "../support/scripted-server.js";

const KNOWN_AGENTS = ["opencode", "pi", "codex", "claude", "qwen", "goose", "aider"];

/** An executable file of this name. */
function program(source, name = "program") {
  const file = join(temporaryFolder(), name);
  writeFileSync(file, `#!${process.execPath}\n${source}`, { mode: 0o755 });
  return file;
}

const SHOW_LAUNCH = `const args = process.argv.slice(2);
  const files = args.filter((arg) => arg.endsWith(".mjs")).map((file) => require("node:fs").readFileSync(file, "utf8"));
  console.log(JSON.stringify({ args, env: process.env, files }));`;

const asking = (times) => `(async () => {
  for (let turn = 0; turn < ${times}; turn++) {
    const request = { model: "m", messages: [{ role: "user", content: "Job " + turn }], tools: ${JSON.stringify(CHAT_TOOLS)} };
    await (await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body: JSON.stringify(request) })).text();
  }
})()`;

async function run(command, { script = [], flags = [], env = {} } = {}) {
  const server = await scriptedServer(script);
  const words = ["run", "--upstream", server.url, "--store", temporaryFolder(), ...flags, "--", ...command];
  return { server, ...startCommand(words, env) };
}
const ran = async (...given) => (await run(...given)).ended;

describe("any program", () => {
  it("gets its arguments, its input and output, and a gateway that lasts for the run", async () => {
    const args = ["--help", "two words", "$HOME", "--", "--upstream"];
    const { child, ended } = await run([program(`${SHOW_LAUNCH} process.stdin.pipe(process.stderr)`), ...args]);
    child.stdin.end("typed\n");
    const { code, stdout, stderr } = await ended;
    const launch = JSON.parse(stdout);
    expect([code, launch.args]).toEqual([0, args]);
    expect(launch.env.OPENAI_BASE_URL).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/v1$/);
    expect(`${launch.env.ANTHROPIC_BASE_URL}/v1`).toBe(launch.env.OPENAI_BASE_URL);
    expect(stderr).toMatch(/^typed\ntoolcoach: no request for a model came through/);
  });

  it("is told to reach the gateway past a proxy", async () => {
    const { origin } = await scriptedServer();
    const { stdout } = await ran([program(SHOW_LAUNCH)], {
      env: { HTTP_PROXY: origin, no_proxy: "", NO_PROXY: "a.test" },
    });
    expect(JSON.parse(stdout).env).toMatchObject({ no_proxy: "a.test,127.0.0.1", NO_PROXY: "a.test,127.0.0.1" });
  });

  it.each([
    ["process.exit(7)", 7],
    ['process.kill(process.pid, "SIGKILL")', 137],
  ])("that ends by %s gives the code %i", async (source, code) => {
    expect(await ran([program(source)])).toMatchObject({ code });
  });

  it("that does not exist is named", async () => {
    const missing = join(temporaryFolder(), "missing");
    expect(await ran([missing])).toMatchObject({
      code: 1,
      stderr: `toolcoach: Cannot start ${missing}: no such command.\n`,
    });
  });

  it.each(["SIGINT", "SIGTERM", "SIGHUP"])("gets %s, and can still use the gateway after it", async (signal) => {
    const source = `process.on("${signal}", () => ${asking(1)}.then(() => process.exit(3)));
      process.stdin.resume(); console.log("ready");`;
    const { child, prints, ended } = await run([program(source)]);
    await prints(/ready/);
    child.kill(signal);
    expect(await ended).toMatchObject({ code: 3, stderr: expect.stringContaining("1 request") });
  });

  it.runIf(process.platform === "linux")("has the terminal, and gets one Ctrl-C once", async () => {
    const server = await scriptedServer();
    const source = `let count = 0;
      process.on("SIGINT", () => count++ || ${asking(1)}.then(() => process.exit(10 + count)));
      process.stdin.resume(); console.log("terminal: " + [0, 1, 2].every(require("node:tty").isatty));`;
    const env = { ...process.env, TOOLCOACH_UPSTREAM: server.url, TOOLCOACH_STORE: temporaryFolder() };
    const terminal = spawn("script", ["-qec", `exec node dist/cli.js run -- ${program(source)}`, "/dev/null"], { env });
    onTestFinished(() => void terminal.kill());
    let shown = "";
    terminal.stdout.on("data", (chunk) => (shown += chunk));
    await vi.waitUntil(() => shown.includes("\n"), 30_000);
    terminal.stdin.write("\x03");
    expect(await once(terminal, "close")).toEqual([11, null]);
    expect(shown).toContain("terminal: true");
  });
});

describe("the summary", () => {
  it("says what was repaired, retried and failed, on standard error", async () => {
    const script = [
      { calls: [STRINGIFIED] },
      { calls: [HOPELESS] },
      { calls: [GOOD] },
      ...Array(2).fill(failWith(429, "")),
    ];
    const { stdout, stderr } = await ran([program(asking(4))], { script });
    expect(stdout).toBe("");
    expect(stderr.split("\n")).toEqual([
      "toolcoach: 4 requests, 3 tool calls, 1 repaired, 1 bounced.",
      expect.stringMatching(/^ {2}repaired {2}\w+$/),
      "  bounced   remove",
      "  retried   bounce",
      "  failed    The server answered 429 ×2",
      "For more, run: toolcoach health",
      "",
    ]);
  });

  it("says what was learnt", async () => {
    const job = ["{}", '{"path":"a"}'].map((text) => ({ calls: [{ name: "remove", arguments: text }] }));
    const { stderr } = await ran([program(asking(30))], { script: Array(30).fill(job).flat() });
    expect(stderr).toContain("  learnt    a lesson on remove\n");
  });
});

describe("a known agent", () => {
  it.each(KNOWN_AGENTS)("%s is given the gateway and the only model, and no file is left or changed", async (name) => {
    const [home, scratch] = [temporaryFolder(), temporaryFolder()];
    const settings = [
      ".config/opencode/opencode.json",
      ".pi/agent/models.json",
      ".codex/config.toml",
      ".claude/settings.json",
    ];
    for (const file of settings.map((path) => join(home, path))) {
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, "mine");
    }
    const before = filesIn(home);
    const env = { HOME: home, XDG_CONFIG_HOME: "", TMPDIR: scratch, TOOLCOACH_API_KEY: "hunter2" };
    const { server, ended } = await run([program(SHOW_LAUNCH, name), "own"], { script: [listing("the-model")], env });
    const { stdout } = await ended;
    const { args, files } = JSON.parse(stdout);
    expect(stdout).toContain("the-model");
    expect(stdout.replaceAll(server.origin, "")).toMatch(/http:\/\/127\.0\.0\.1:\d+/);
    expect(args.at(-1)).toBe("own");
    // Other users of the machine can read arguments.
    expect(JSON.stringify([args, files])).not.toContain("hunter2");
    expect(server.requests).toMatchObject([{ path: "/v1/models", headers: { authorization: "Bearer hunter2" } }]);
    expect([filesIn(home), readdirSync(scratch)]).toEqual([before, []]);
  });

  it.each(["opencode", "pi", "codex", "claude"])("%s is told the model's context window", async (name) => {
    const script = [(response) => response.end('{"data":[{"id":"m","max_model_len":24576}]}')];
    expect((await ran([program(SHOW_LAUNCH, name)], { script })).stdout).toMatch(/\b24576\b/);
  });

  it("keeps the settings that opencode's variable already holds", async () => {
    const env = { OPENCODE_CONFIG_CONTENT: '{"share":"disabled","provider":{"own":{"options":{"timeout":5}}}}' };
    const { stdout } = await ran([program(SHOW_LAUNCH, "opencode"), "--model=own/m"], { env });
    const config = JSON.parse(JSON.parse(stdout).env.OPENCODE_CONFIG_CONTENT);
    expect(config).toMatchObject({ share: "disabled", provider: { own: { options: { timeout: 5 } } } });
    expect(config.provider.own.options.baseURL).toBe(config.provider.toolcoach.options.baseURL);
  });

  it.each([
    [listing("a", "b"), [], [], "The server has a, b. Name one with --model"],
    [listing("--yolo"), [], [], "The server lists no models."],
    [failWith(401, ""), [], [], "set TOOLCOACH_API_KEY"],
    [listing("a"), ["--model", "a"], ["--model", "b"], "both before and after the --"],
  ])("is not started when its model is in doubt (%#)", async (answer, flags, args, message) => {
    const ended = await ran([program(SHOW_LAUNCH, "pi"), ...args], { script: [answer], flags });
    expect(ended).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  });
});
