import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** TOOLCOACH_TEST_REDIS=1 turns a missing server from a skip into a failure. */
export const hasRedis = process.env.TOOLCOACH_TEST_REDIS === "1" || !spawnSync("redis-server", ["--version"]).error;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A server of the test's own. Its data outlives `stop`, so `start` brings the same store back. */
export async function startRedis(...options) {
  const port = await freePort();
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-redis-"));
  let child = null;

  async function start() {
    const settings = ["--port", String(port), "--bind", "127.0.0.1", "--dir", folder, "--save", "3600", "1"];
    child = spawn("redis-server", [...settings, ...options]);
    await new Promise((resolve, reject) => {
      let output = "";
      child.on("error", reject).on("exit", () => reject(new Error(`redis-server ended:\n${output}`)));
      child.stdout.on("data", (chunk) => {
        output += chunk;
        if (output.includes("Ready to accept connections")) resolve();
      });
    });
  }

  async function stop() {
    if (child.exitCode !== null) return;
    child.kill("SIGCONT");
    child.kill("SIGTERM");
    await once(child, "exit");
  }

  await start();
  return {
    port,
    url: `redis://127.0.0.1:${port}`,
    start,
    stop,
    freeze: () => child.kill("SIGSTOP"),
    thaw: () => child.kill("SIGCONT"),
    async remove() {
      await stop();
      rmSync(folder, { recursive: true });
    },
  };
}
