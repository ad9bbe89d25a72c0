import type { Command } from "commander";
import { type CoachFlags, withCoachFlags } from "../shared/flags.js";
import { onShutdown } from "../shared/shutdown.js";
import { wholeNumber } from "../shared/whole-number.js";

interface ServeFlags extends CoachFlags {
  readonly upstream: string;
  readonly port: number;
  readonly bind: string;
  readonly allowHost?: string[];
  readonly retries?: number;
  readonly timeout: number;
  readonly marker: boolean;
}

async function serve(flags: ServeFlags): Promise<void> {
  const [{ parseUpstream, startGateway }, { openCoach }] = await Promise.all([
    import("../../adapters/gateway/index.js"),
    import("../shared/open-coach.js"),
  ]);
  const upstream = parseUpstream(flags.upstream);
  const coach = await openCoach(flags);
  const gateway = await startGateway(coach, {
    ...flags,
    upstream,
    ownHosts: [flags.bind, ...(flags.allowHost ?? [])],
    timeoutSeconds: flags.timeout,
  }).catch(async (error: unknown) => {
    await coach.close();
    throw error;
  });
  onShutdown(async () => {
    await gateway.drain();
    await coach.close();
  });
  console.log(`Serving ${gateway.url} for ${upstream.origin}`);
}

export function addServe(program: Command): void {
  const command = program
    .command("serve")
    .description("serve a model's API on this machine, with its tool calls repaired")
    .requiredOption("--upstream <url>", "the API's base URL, such as http://127.0.0.1:8080/v1")
    .option("--port <number>", "the port to listen on; 0 picks a free one", wholeNumber(0, 65535), 8787)
    .option("--bind <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <names...>", "other names by which clients reach the gateway")
    .option("--retries <count>", "further requests in a turn whose calls all bounced (default: 2)", wholeNumber(0, 10))
    .option("--timeout <seconds>", "how long the upstream server may be silent", wholeNumber(1, 86_400), 600)
    .option("--no-marker", "do not add a toolcoach field to repaired calls");
  withCoachFlags(command).action(serve);
}
