import type { ChildProcessByStdio } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import type { Readable, Writable } from "node:stream";
import spawn from "cross-spawn";
import { hasCode } from "../../../store/file/error-code.js";
import type { CoachInternals } from "../../conversation/internals.js";
import { LIMITS } from "../../limits.js";
import { splitLines } from "../../lines.js";
import type { CallOptions } from "./calls.js";
import { errorLine, INTERNAL_ERROR, INVALID_REQUEST, identify, type Send } from "./json-rpc.js";
import { McpProxy } from "./proxy.js";

const RELAYED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
const TOO_LONG = `toolcoach refused an MCP message over its limit of ${LIMITS.bodyBytes / 2 ** 20} MiB.`;

function lineWriter(stream: Writable): Send {
  return (line) => {
    stream.cork();
    stream.write(line);
    stream.write("\n");
    stream.uncork();
  };
}

/** Resolves once what was written has left, or cannot. */
function drained(stream: Writable): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

interface Direction {
  readonly source: Readable;
  readonly target: Writable;
  readonly pass: (line: Buffer) => void | Promise<void>;
  readonly reply: Send;
}

async function relay(internals: CoachInternals, { source, target, pass, reply }: Direction): Promise<void> {
  for await (const line of splitLines(source, LIMITS.bodyBytes)) {
    if (Buffer.isBuffer(line)) await pass(line);
    else {
      // Whoever waits on the message gets an error in its place.
      internals.warn(TOO_LONG);
      const { id, isResponse } = identify(line);
      if (id !== undefined && isResponse) await pass(Buffer.from(errorLine(id, INTERNAL_ERROR, TOO_LONG)));
      else if (id !== undefined) reply(errorLine(id, INVALID_REQUEST, TOO_LONG));
    }
    if (target.writableNeedDrain) await drained(target);
  }
}

/** Runs an MCP server behind this process's standard streams. Resolves to its exit code, as a shell would give it. */
export async function proxyServer(
  internals: CoachInternals,
  argv: readonly string[],
  options: CallOptions,
): Promise<number> {
  const [command = "", ...args] = argv;
  // Node's own spawn cannot start `npx`, or any other .cmd file, on Windows.
  const server = spawn(command, args, { stdio: ["pipe", "pipe", "inherit"] }) as ChildProcessByStdio<
    Writable,
    Readable,
    null
  >;
  // The server decides what a signal means, and the proxy ends when the server does.
  for (const signal of RELAYED_SIGNALS) process.on(signal, () => server.kill(signal));
  process.on("exit", () => server.kill());
  await once(server, "spawn").catch((error: Error) => {
    throw new Error(`Cannot start ${command}: ${hasCode(error, "ENOENT") ? "no such command." : error.message}`);
  });
  const closed = once(server, "close") as Promise<[code: number, signal: NodeJS.Signals | null]>;
  // A write to a server that has gone fails, and its exit code tells why.
  server.stdin.on("error", () => {});

  const { stdin, stdout } = process;
  const [toClient, toServer] = [lineWriter(stdout), lineWriter(server.stdin)];
  const proxy = new McpProxy(internals, { toClient, toServer }, options);
  const hangUp = () => proxy.flushed().then(() => server.stdin.end());
  const fromClient = { source: stdin, target: server.stdin, pass: proxy.fromClient.bind(proxy), reply: toClient };
  const fromServer = { source: server.stdout, target: stdout, pass: proxy.fromServer.bind(proxy), reply: toServer };
  relay(internals, fromClient).then(hangUp, hangUp);

  const [[code, signal]] = await Promise.all([closed, relay(internals, fromServer)]);
  stdin.destroy();
  proxy.close();
  return signal ? 128 + constants.signals[signal] : code;
}
