import type { Command } from "commander";
import { type GatewayFlags, withGatewayFlags } from "../shared/gateway-flags.js";
import { onShutdown } from "../shared/shutdown.js";
import { wholeNumber } from "../shared/whole-number.js";

interface ServeFlags extends GatewayFlags {
  readonly port: number;
  readonly bind: string;
  readonly allowHost?: string[];
}

async function serve({ port, bind, allowHost = [], ...flags }: ServeFlags): Promise<void> {
  const [{ openGateway }, { requestLog }] = await Promise.all([
    import("../shared/open-gateway.js"),
    import("../serve/log.js"),
  ]);
  const onReport = requestLog(process.stdout);
  const gateway = await openGateway(flags, { port, bind, ownHosts: [bind, ...allowHost], onReport });
  onShutdown(gateway.close);
  const origins = new Set(gateway.upstreams.map(({ origin }) => origin));
  console.log(`Serving ${gateway.url} for ${[...origins].join(", ")}`);
}

export function addServe(program: Command): void {
  withGatewayFlags(program.command("serve"))
    .description("serve a model's API on this machine, with its tool calls repaired")
    .option("--port <number>", "the port to listen on; 0 picks a free one", wholeNumber(0, 65535), 8787)
    .option("--bind <address>", "the address to listen on", "127.0.0.1")
    .option("--allow-host <names...>", "other names by which clients reach the gateway")
    .action(serve);
}
