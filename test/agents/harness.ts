import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { temporaryFolder } from "../store/helpers.js";
import { scriptedServer, streamOf } from "../support/scripted-server.js";
import { wireReply } from "../support/wire-replies.js";

const INSTALLED = fileURLToPath(new URL("installed/node_modules/.bin", import.meta.url));
export const MODEL = "scripted";
export const CONTEXT_WINDOW = 64_000;
export const SUMMARY = "A summary by the scripted model.";

/** A reply with one call. */
export const calling = (name, args) => ({
  calls: [{ name, arguments: typeof args === "string" ? args : JSON.stringify(args) }],
});

/** How to run each agent without a terminal, and the settings with which its user reaches a server directly. */
export const pi = {
  name: "pi",
  pathKey: "path",
  command: (prompt) => ["pi", "--print", prompt],
  ownModel: ["--model", `own/${MODEL}`],
  env: { PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" },
  settings: (baseUrl, headers) => ({
    ".pi/agent/settings.json": { enableInstallTelemetry: false, compaction: { keepRecentTokens: 1 } },
    ".pi/agent/models.json": {
      providers: {
        own: {
          baseUrl,
          api: "openai-completions",
          apiKey: "none",
          headers,
          models: [{ id: MODEL, contextWindow: CONTEXT_WINDOW }],
        },
      },
    },
  }),
};

export const opencode = {
  name: "opencode",
  pathKey: "filePath",
  command: (prompt) => ["opencode", "run", prompt],
  ownModel: ["--model", `own/${MODEL}`],
  env: {
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    // It installs its plugin library at each first start.
    npm_config_offline: "true",
  },
  settings: (baseURL, headers) => ({
    ".config/opencode/opencode.json": {
      // opencode adds this key to a file that lacks it.
      $schema: "https://opencode.ai/config.json",
      share: "disabled",
      provider: {
        own: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL },
          models: { [MODEL]: { headers, limit: { context: CONTEXT_WINDOW, output: 16_000 } } },
        },
      },
    },
  }),
};

export const AGENTS = [pi, opencode];

/**
 * `model` is a generator. It yields the reply to each request that offers tools, and gets back the last message of the
 * next one. A reply may state its `promptTokens`. Requests with no tools, for a title or a summary, get `SUMMARY`.
 */
async function scriptedModel(model) {
  const server = await scriptedServer([answer]);
  function answer(response, { method, body }) {
    server.steps.push(answer);
    if (method === "GET") return response.end(JSON.stringify({ data: [{ id: MODEL, max_model_len: CONTEXT_WINDOW }] }));
    if (!body.tools?.length) return { text: SUMMARY };
    const { promptTokens, ...reply } = model.next(JSON.stringify(body.messages.at(-1))).value ?? { text: "Done." };
    if (!promptTokens) return reply;
    const usage = { prompt_tokens: promptTokens, completion_tokens: 5, total_tokens: promptTokens + 5 };
    return streamOf(wireReply("chat", reply).events.map((event) => (event.usage ? { ...event, usage } : event)))(
      response,
    );
  }
  return server;
}

function save(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), typeof content === "string" ? content : JSON.stringify(content));
  }
}

/** Nothing of this process's environment but `PATH` goes on, so no key or setting of the developer's is used. */
function start([command, ...args], cwd, env) {
  const child = spawn(command, args, {
    cwd,
    env: { PATH: INSTALLED + delimiter + process.env.PATH, PWD: cwd, ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  // It writes its store as it ends, in a folder that is removed next.
  const exited = once(child, "exit");
  onTestFinished(() => child.kill() && exited);
  return child;
}

async function finish(child) {
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { code, stdout, stderr };
}

/**
 * Takes an agent through one job, in a home and a folder of its own. `route` is "direct", "serve" or "run". With
 * "run", `ownModel` has the agent's arguments name the model, as the other routes always do.
 */
export async function runJob(
  agent,
  { route, model, files = {}, flags = [], config = {}, headers, ownModel = route !== "run" },
) {
  const server = await scriptedModel(model);
  const [home, folder] = [temporaryFolder(), temporaryFolder()];
  const env = { HOME: home, DO_NOT_TRACK: "1", ...agent.env };
  save(folder, files);
  save(home, { "toolcoach.json": config });
  const gatewayFlags = ["--upstream", server.url, "--config", join(home, "toolcoach.json"), ...flags];

  let { url } = server;
  if (route === "serve") {
    const gateway = start(["toolcoach", "serve", "--port", "0", ...gatewayFlags], home, env);
    [url] = /http:\S+\/v1/.exec(String(await once(gateway.stdout, "data")));
  }
  const settings = agent.settings(url, headers);
  save(home, settings);

  const command = [...agent.command("Do the job."), ...(ownModel ? agent.ownModel : [])];
  const ended = await finish(
    start(route === "run" ? ["toolcoach", "run", ...gatewayFlags, "--", ...command] : command, folder, env),
  );
  return {
    ...ended,
    /** The bodies of the requests that the model got. */
    requests: server.requests.filter(({ method }) => method === "POST").map(({ body }) => body),
    file: (name) => readFileSync(join(folder, name), "utf8"),
    editedSettings: Object.keys(settings).filter(
      (name) => readFileSync(join(home, name), "utf8") !== JSON.stringify(settings[name]),
    ),
  };
}
