import { isIPv6 } from "node:net";

const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** A host as it stands in a URL. */
export function bracketed(host: string): string {
  return isIPv6(host) ? `[${host}]` : host;
}

const nameIn = (host: string) => host.toLowerCase().replace(/:\d+$/, "");

/**
 * Says why a request is refused, if it is. A web page can reach a loopback port under its own name (DNS rebinding) or
 * from its own origin, and would then speak to the upstream server from inside the user's network.
 */
export function createGuard(ownHosts: readonly string[]): (host?: string, origin?: string) => string | undefined {
  const allowed = new Set([...LOOPBACK_NAMES, ...ownHosts.map((name) => nameIn(bracketed(name)))]);
  return function refusalOf(host = "", origin) {
    if (!allowed.has(nameIn(host))) {
      return "The Host header names another server. Start the gateway with --allow-host to answer to that name.";
    }
    if (origin !== undefined && origin !== `http://${host}`) return "Requests from other origins are refused.";
    return undefined;
  };
}
