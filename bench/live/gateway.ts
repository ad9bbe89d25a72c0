import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { CoachOptions } from "../../src/coach/options.js";
import { MAX_TRIES } from "./play.js";
import { type Service, startService } from "./service.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export interface GatewaySetup {
  readonly upstream: string;
  readonly store: string;
  /** A folder that only this gateway uses. */
  readonly scratch: string;
  readonly options: CoachOptions;
}

/** Runs the built `toolcoach serve`, as a user would. */
export async function startGateway({ upstream, store, scratch, options }: GatewaySetup): Promise<Service> {
  const config = join(scratch, "config.json");
  await writeFile(config, JSON.stringify(options));
  const flags = { upstream, store, config, port: 0, retries: MAX_TRIES - 1 };
  const args = Object.entries(flags).map(([flag, value]) => `--${flag}=${value}`);
  // A kill switch left in the shell would change every arm.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith("TOOLCOACH_")));
  return startService(process.execPath, [CLI, "serve", ...args], /Serving (http:\/\/[\d.:]+)/, env);
}
