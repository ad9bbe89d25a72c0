import { type Coach, internalsOf } from "../../coach/create-coach.js";
import { type ExchangeOptions, retriesOf } from "../core/index.js";
import { createGateway, type GatewayOptions } from "./app.js";
import { listen } from "./listen.js";
import { API_PREFIX } from "./upstream.js";

export { parseUpstream } from "./upstream.js";

export interface ServeOptions extends Omit<GatewayOptions, "retries">, ExchangeOptions {
  readonly bind: string;
  readonly port: number;
}

export async function startGateway(
  coach: Coach,
  options: ServeOptions,
): Promise<{ url: string; drain(): Promise<void> }> {
  const app = createGateway(internalsOf(coach), { ...options, retries: retriesOf(options) });
  const { origin, drain } = await listen(app.fetch, options.bind, options.port);
  return { url: origin + API_PREFIX, drain };
}
