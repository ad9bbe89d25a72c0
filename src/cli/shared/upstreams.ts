import { neutralise } from "../../../prompts/neutralise.js";
import { connectorFor, parseUpstream, type Upstream } from "../../adapters/gateway/index.js";
import type { GatewayFlags } from "./gateway-flags.js";

function upstreamAt(address: string, models: string, setting: string): Upstream {
  const url = parseUpstream(address, setting);
  return { models, url, start: connectorFor(url, process.env) };
}

/** The messages do not repeat the variable's name: a key may have been pasted in its place. */
function keyIn(variable: string, setting: string): string {
  const key = process.env[variable]?.trim();
  if (!key) throw new Error(`The variable that ${setting}.keyVariable names is not set.`);
  if (/[^ -~]/.test(key)) throw new Error(`The key for ${setting} must be one line of ASCII.`);
  return key;
}

/** `--upstream` stands for `"*"` in the config file's `upstreams`, and outranks it. */
export function upstreamsOf({ upstream, upstreams = {} }: GatewayFlags): Upstream[] {
  const named = Object.entries(upstreams)
    .filter(([models]) => !(models === "*" && upstream))
    .map(([models, given]) => {
      const setting = `gateway.upstreams[${JSON.stringify(neutralise(models))}]`;
      const { url, keyVariable } = typeof given === "string" ? { url: given, keyVariable: undefined } : given;
      return { ...upstreamAt(url, models, setting), key: keyVariable && keyIn(keyVariable, setting) };
    });
  const all = upstream ? [...named, upstreamAt(upstream, "*", "--upstream")] : named;
  if (all.length === 0) throw new Error("Name the model's server with --upstream, such as http://127.0.0.1:8080/v1.");
  return all;
}
