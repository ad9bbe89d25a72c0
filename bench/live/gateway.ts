import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { promisify } from "node:util";

export interface GatewaySetup {
  /** The built command. */
  readonly cli: string;
  readonly upstream: string;
  readonly store: string;
  readonly config: object;
}

// A kill switch left in the shell would change every arm.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TOOLCOACH_")));

/** Runs `toolcoach serve` as a user would, for as long as `use` takes. */
export async function withGateway<T>(setup: GatewaySetup, use: (url: string) => Promise<T>): Promise<T> {
  const { cli, upstream, store } = setup;
  const config = `${store}.json`;
  await writeFile(config, JSON.stringify(setup.config));
  const flags = Object.entries({ upstream, store, config, port: 0 }).map(([flag, value]) => `--${flag}=${value}`);
  const child = spawn(process.execPath, [cli, "serve", ...flags], { env });
  const closed = once(child, "close");
  const stop = () => child.kill();
  process.once("exit", stop);
  const origin = new Promise<string>((resolve, reject) => {
    let output = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.on("data", (chunk) => {
        output += chunk;
        const served = /Serving (http:\/\/[\d.]+:\d+)\D/.exec(output)?.[1];
        if (served) resolve(served);
      });
    }
    child.once("close", () => reject(new Error(`The gateway ended before it was ready:\n${output}`)));
  });
  try {
    return await use(`${await origin}/v1`);
  } finally {
    stop();
    await closed;
    process.off("exit", stop);
  }
}

/** What `toolcoach rules` says of a store. */
export async function lessonsIn(cli: string, store: string): Promise<string> {
  return (await promisify(execFile)(process.execPath, [cli, "rules", `--store=${store}`], { env })).stdout;
}
