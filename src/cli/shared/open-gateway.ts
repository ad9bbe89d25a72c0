import { parseUpstream, type ServeOptions, startGateway } from "../../adapters/gateway/index.js";
import type { Coach, CoachOptions } from "../../coach/index.js";
import type { GatewayFlags } from "./gateway-flags.js";
import { openCoach } from "./open-coach.js";

export interface OpenGateway {
  readonly url: string;
  readonly upstream: URL;
  readonly coach: Coach;
  /** Answers the requests under way, and then closes the coach. */
  close(): Promise<void>;
}

export async function openGateway(
  flags: GatewayFlags,
  listening: Pick<ServeOptions, "bind" | "port" | "ownHosts">,
  overrides?: CoachOptions,
): Promise<OpenGateway> {
  const upstream = parseUpstream(flags.upstream);
  const coach = await openCoach(flags, overrides);
  const options = { ...flags, ...listening, upstream, timeoutSeconds: flags.timeout };
  const { url, drain } = await startGateway(coach, options).catch(async (error: unknown) => {
    await coach.close();
    throw error;
  });
  return { url, upstream, coach, close: () => drain().then(() => coach.close()) };
}
