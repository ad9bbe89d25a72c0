import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";

export interface Usage {
  readonly cpuMs: number;
  /** With the buffers that the heap holds. */
  readonly heapBytes: number;
  readonly rssBytes: number;
}

export interface Server {
  readonly url: string;
  /** `collect` runs the garbage collector first. */
  usage(collect?: boolean): Promise<Usage>;
  stop(): Promise<unknown>;
}

/** Loaded into each server, so that the real command can be measured. It also ends a server whose benchmark has gone. */
const METER = `
  process.on("disconnect", () => process.exit());
  process.on("message", ({ collect }) => {
    const { user, system } = process.cpuUsage();
    // Buffers are freed one collection late.
    if (collect) gc(), gc();
    const { heapUsed, arrayBuffers, rss } = process.memoryUsage();
    process.send({ cpuMs: (user + system) / 1000, heapBytes: heapUsed + arrayBuffers, rssBytes: rss });
  });`;

/** Starts a program that prints its URL when it listens. */
export async function startServer(program: string, args: readonly string[] = []): Promise<Server> {
  const loader = program.endsWith(".ts") ? ["--import", "tsx"] : [];
  const child = fork(fileURLToPath(new URL(program, import.meta.url)), args, {
    execArgv: [...loader, "--expose-gc", "--import", `data:text/javascript,${encodeURIComponent(METER)}`],
    stdio: ["ignore", "pipe", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  const [line] = await Promise.race([once(child.stdout ?? child, "data"), exited]);
  const url = /http:\S+\/v1/.exec(String(line))?.[0];
  if (url === undefined) throw new Error(`${program} did not start. Run npm run build first.`);
  return {
    url,
    async usage(collect = false) {
      child.send({ collect });
      return (await once(child, "message"))[0];
    },
    stop() {
      child.kill("SIGTERM");
      return exited;
    },
  };
}
