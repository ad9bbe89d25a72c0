import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { createCoach } from "toolcoach";
import { onTestFinished } from "vitest";

/** One end of the connection, played by the test line by line. */
function endOf(input, output) {
  const lines = createInterface({ input })[Symbol.asyncIterator]();
  const line = async () => (await lines.next()).value;
  return {
    line,
    read: async () => JSON.parse(await line()),
    send: (message) =>
      output.write(`${typeof message === "string" ? message : JSON.stringify({ jsonrpc: "2.0", ...message })}\n`),
  };
}

export function startProxy(command, env = {}) {
  const store = mkdtempSync(join(tmpdir(), "toolcoach-mcp-"));
  const args = ["dist/cli.js", "mcp", "--store", store, "--model", "small", ...command];
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  let stderr = "";
  child.stderr.on("data", (chunk) => {
    stderr += chunk;
  });
  const ended = once(child, "close").then(([code]) => ({ code, stderr }));
  onTestFinished(async () => {
    child.kill();
    await ended;
    rmSync(store, { recursive: true });
  });
  async function models() {
    child.stdin.end();
    await ended;
    const coach = createCoach({ store });
    onTestFinished(() => coach.close());
    return (await coach.health()).models;
  }
  return { child, ended, models, client: endOf(child.stdout, child.stdin) };
}

/** The proxy with the test on both sides: its server only joins its standard streams to a socket of ours. */
export async function startRig({ flags = [], env = {} } = {}) {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const puppet = `process.stdin.pipe(net.connect(${listener.address().port}, "127.0.0.1")).pipe(process.stdout)`;
  const proxy = startProxy([...flags, "--", process.execPath, "-e", puppet], env);
  const [socket] = await once(listener, "connection");
  listener.close();
  const { client } = proxy;
  const server = endOf(socket, socket);

  async function answer(result) {
    const request = await server.read();
    server.send({ id: request.id, result });
    return request;
  }
  return {
    ...proxy,
    server,
    answer,
    call: (id, name, args, rest = {}) =>
      client.send({ id, method: "tools/call", params: { name, arguments: args, ...rest } }),
    async list(tools) {
      client.send({ id: "list", method: "tools/list" });
      await answer({ tools });
      return client.read();
    },
  };
}
