import { type Command, Option } from "commander";
import type { RelayOptions } from "../../adapters/fetch/relay.js";
import { completeFlags } from "./flag-sources.js";
import { type CoachFlags, withCoachFlags, withRecordFlag } from "./flags.js";
import type { GatewayConfig } from "./gateway-config.js";
import { wholeNumber } from "./whole-number.js";

export interface GatewayFlags extends CoachFlags, RelayOptions, Pick<GatewayConfig, "upstream" | "upstreams"> {
  readonly timeout: number;
}

const ELSEWHERE = `
A flag that is left out is taken from its variable (--when-retries-end from
TOOLCOACH_WHEN_RETRIES_END), or else from the config file's gateway section.`;

/** Not commander's own kind of error, whose message would repeat a URL that may hold a key. */
function onlyOne(url: string, earlier: string | undefined): string {
  if (earlier === undefined) return url;
  throw new Error("--upstream can be given once. For several servers, use gateway.upstreams in the config file.");
}

/** Adds what `serve` and `run` share. */
export function withGatewayFlags(command: Command): Command {
  return withCoachFlags(
    withRecordFlag(command)
      .hook("preAction", completeFlags)
      .addHelpText("after", ELSEWHERE)
      .option("--upstream <url>", "the API's base URL, such as http://127.0.0.1:8080/v1", onlyOne)
      .option(
        "--retries <count>",
        "further requests in a turn whose call cannot run, or never arrived (default: 2)",
        wholeNumber(0, 10),
      )
      .option("--timeout <seconds>", "how long the upstream server may be silent", wholeNumber(1, 86_400), 600)
      .addOption(
        new Option(
          "--when-retries-end <what>",
          "the host gets text that names a call that cannot run, or the call itself (default: host for a known agent, else explain)",
        ).choices(["explain", "host"]),
      )
      .option("--marker", "add a toolcoach field to each repaired call")
      .option("--no-marker", "do not add it (default)"),
  );
}
