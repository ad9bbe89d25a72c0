import { type ServeOptions, startGateway } from "../../adapters/gateway/index.js";
import type { Coach, CoachOptions } from "../../coach/index.js";
import type { GatewayFlags } from "./gateway-flags.js";
import { openCoach } from "./open-coach.js";
import { upstreamsOf } from "./upstreams.js";

export interface OpenGateway {
  readonly url: string;
  readonly upstreams: readonly URL[];
  readonly coach: Coach;
  /** Answers the requests under way, and then closes the coach. */
  close(): Promise<void>;
}

export async function openGateway(
  flags: GatewayFlags,
  serving: Pick<ServeOptions, "bind" | "port" | "ownHosts" | "onReport">,
  overrides?: CoachOptions,
): Promise<OpenGateway> {
  const upstreams = upstreamsOf(flags);
  const coach = await openCoach(flags, overrides);
  const options = { ...flags, ...serving, upstreams, timeoutSeconds: flags.timeout };
  const { url, drain } = await startGateway(coach, options).catch(async (error: unknown) => {
    await coach.close();
    throw error;
  });
  return { url, upstreams: upstreams.map((each) => each.url), coach, close: () => drain().then(() => coach.close()) };
}
