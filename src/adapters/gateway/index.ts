import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { checkOptions } from "../../exchange/index.js";
import { createGateway, type GatewayOptions } from "./app.js";
import { listen } from "./listen.js";
import { API_PREFIX } from "./upstream.js";

export { connectorFor } from "./proxy.js";
export type { CallReport, RequestReport } from "./report.js";
export type { Upstream } from "./routing.js";
export { parseUpstream } from "./upstream.js";

export interface ServeOptions extends GatewayOptions {
  readonly bind: string;
  readonly port: number;
}

export async function startGateway(
  coach: Coach,
  options: ServeOptions,
): Promise<{ url: string; drain(): Promise<void> }> {
  checkOptions(options);
  const app = createGateway(internalsOf(coach), options);
  const { origin, drain } = await listen(app.fetch, options.bind, options.port);
  return { url: origin + API_PREFIX, drain };
}
