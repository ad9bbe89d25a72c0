import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

export interface Service {
  /** The base URL of its OpenAI API. */
  readonly url: string;
  stop(): Promise<void>;
}

/** Starts a server and waits for the line in which it gives its origin, which is the first group of `ready`. */
export function startService(command: string, args: string[], ready: RegExp, env = process.env): Promise<Service> {
  const child = spawn(command, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill();
  process.once("exit", kill);
  child.once("close", () => process.off("exit", kill));
  const stop = async () => {
    if (kill()) await once(child, "close");
  };
  return new Promise((resolve, reject) => {
    let lastLines: string[] = [];
    for (const input of [child.stdout, child.stderr]) {
      createInterface({ input }).on("line", (line) => {
        lastLines = [...lastLines.slice(-9), line];
        const origin = ready.exec(line)?.[1];
        if (origin) resolve({ url: `${origin}/v1`, stop });
      });
    }
    child.once("error", (error) => reject(new Error(`Cannot start ${command}: ${error.message}`)));
    child.once("close", () => reject(new Error(`${command} ended before it was ready:\n${lastLines.join("\n")}`)));
  });
}
