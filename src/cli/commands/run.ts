import type { Command } from "commander";
import type { RunFlags } from "../run/index.js";
import { withGatewayFlags } from "../shared/gateway-flags.js";

export function addRun(program: Command): void {
  withGatewayFlags(program.command("run"))
    .description("run an agent through a gateway of its own")
    .usage("--upstream <url> [options] -- <command...>")
    .argument("<command...>", "the agent's command and its arguments")
    .option("--model <name>", "the server's model that the agent is to use (default: its only one)")
    .action(async (argv: string[], flags: RunFlags) => {
      const { runThroughGateway } = await import("../run/index.js");
      process.exitCode = await runThroughGateway(argv, flags);
    });
}
