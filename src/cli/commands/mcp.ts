import type { Command } from "commander";
import type { CallOptions } from "../../adapters/mcp/calls.js";
import { type CoachFlags, withCoachFlags, withRecordFlag } from "../shared/flags.js";

export function addMcp(program: Command): void {
  withRecordFlag(withCoachFlags(program.command("mcp")))
    .description("run a stdio MCP server behind a proxy that repairs its calls")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the server's command and its arguments")
    .option("--model <name>", "the model to count calls for (default: the client's name)")
    .option("--plain-results", "hide output schemas, so that notes reach hosts that prefer structured content")
    .action(async (argv: string[], flags: CoachFlags & CallOptions) => {
      const [{ openCoach }, { internalsOf }, { proxyServer }] = await Promise.all([
        import("../shared/open-coach.js"),
        import("../../coach/create-coach.js"),
        import("../../adapters/mcp/index.js"),
      ]);
      const coach = await openCoach(flags);
      try {
        process.exitCode = await proxyServer(internalsOf(coach), argv, flags);
      } finally {
        await coach.close();
      }
    });
}
