import type { Command } from "commander";
import { type CoachFlags, withCoachFlags } from "./flags.js";
import { wholeNumber } from "./whole-number.js";

export interface GatewayFlags extends CoachFlags {
  readonly upstream: string;
  readonly retries?: number;
  readonly timeout: number;
  readonly marker: boolean;
}

/** Adds what `serve` and `run` share. */
export function withGatewayFlags(command: Command): Command {
  return withCoachFlags(
    command
      .requiredOption("--upstream <url>", "the API's base URL, such as http://127.0.0.1:8080/v1")
      .option(
        "--retries <count>",
        "further requests in a turn whose calls all bounced (default: 2)",
        wholeNumber(0, 10),
      )
      .option("--timeout <seconds>", "how long the upstream server may be silent", wholeNumber(1, 86_400), 600)
      .option("--no-marker", "do not add a toolcoach field to repaired calls"),
  );
}
