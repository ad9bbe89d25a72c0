import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { CHAT_TOOLS } from "../adapters/fixtures.js";
import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";

export function configFile(config) {
  const file = join(temporaryFolder(), "toolcoach.json");
  writeFileSync(file, typeof config === "string" ? config : JSON.stringify(config));
  return file;
}

/** Starts `toolcoach serve` on a free port, unless `env` says otherwise, with a store of its own. */
export const startServe = (flags, env = {}) =>
  startCommand(["serve", ...flags], { TOOLCOACH_PORT: "0", TOOLCOACH_STORE: temporaryFolder(), ...env });

export async function serving(flags, env = {}) {
  const { child, ended, prints } = startServe(flags, env);
  const [, origin] = await prints(/Serving (http:\S+)\/v1/);
  return {
    child,
    origin,
    prints,
    chat: (fields = {}, { path = "/v1/chat/completions", ...init } = {}) =>
      fetch(origin + path, {
        method: "POST",
        body: JSON.stringify({ model: "m", messages: [{ role: "user", content: "Go" }], tools: CHAT_TOOLS, ...fields }),
        ...init,
      }),
    async stop() {
      child.kill();
      const output = await ended;
      const lines = output.stdout.trim().split("\n").slice(1);
      return { ...output, log: lines.map((line) => JSON.parse(line)) };
    },
  };
}

export const failWith = (status, message) => (response) =>
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ error: { message } }));

export const listing =
  (...ids) =>
  (response) =>
    response.end(JSON.stringify({ data: ids.map((id) => ({ id })) }));
