import { type ClientRequest, request as httpRequest, type OutgoingHttpHeaders } from "node:http";
import { request as httpsRequest } from "node:https";
import { BlockList, isIP } from "node:net";
import { unescape as percentDecoded } from "node:querystring";
import { HttpsProxyAgent } from "https-proxy-agent";

type Environment = Readonly<Record<string, string | undefined>>;

export type StartRequest = (
  url: URL,
  options: { method: string; headers: OutgoingHttpHeaders; signal: AbortSignal | undefined },
) => ClientRequest;

/** A proxy would take these for its own machine. */
const THIS_MACHINE = ["localhost", "127.0.0.0/8", "0.0.0.0", "::1"];

const variable = (env: Environment, name: string) => (env[name.toLowerCase()] || env[name] || "").trim();
const unbracketed = (host: string) => host.replace(/^\[|\]$/g, "");

function isInRange(host: string, range: string): boolean {
  const [address = "", bits] = range.split("/");
  const version = isIP(address);
  const [family, most] = version === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = bits === undefined ? most : Number.parseInt(bits, 10);
  if (version !== isIP(host) || !(prefix >= 0 && prefix <= most)) return false;
  const subnet = new BlockList();
  subnet.addSubnet(address, prefix, family);
  return subnet.check(host, family);
}

/** An entry of `NO_PROXY` is `*`, a domain, an address or a CIDR range, and may end in a port. */
function exempts(entry: string, url: URL): boolean {
  const [, name = entry, port] = /^([^:]+|\[.+\]):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  if (name === "*") return true;
  const host = unbracketed(url.hostname);
  if (isIP(host)) return isInRange(host, unbracketed(name));
  return `.${host}`.endsWith(name.replace(/^\*?\.?/, "."));
}

/** Undefined for a server that is reached directly. */
export function proxyFor(upstream: URL, env: Environment): URL | undefined {
  const name = upstream.protocol === "https:" ? "HTTPS_PROXY" : "HTTP_PROXY";
  const given = variable(env, name);
  const exempt = [
    ...THIS_MACHINE,
    ...(variable(env, "NO_PROXY")
      .toLowerCase()
      .match(/[^\s,]+/g) ?? []),
  ];
  if (given === "" || exempt.some((entry) => exempts(entry, upstream))) return undefined;
  const text = given.includes("://") ? given : `http://${given}`;
  if (/^https?:/i.test(text) && URL.canParse(text)) return new URL(text);
  // It may hold a password, so it is not repeated.
  throw new Error(`${name} must be an http or https URL. To do without it, add ${upstream.hostname} to NO_PROXY.`);
}

const clientFor = ({ protocol }: URL) => (protocol === "https:" ? httpsRequest : httpRequest);

function loginOf({ username, password }: URL): OutgoingHttpHeaders {
  const login = Buffer.from(percentDecoded(`${username}:${password}`)).toString("base64");
  return username || password ? { "proxy-authorization": `Basic ${login}` } : {};
}

/** How requests reach `upstream`: directly, through a proxy's tunnel, or in the clear through the proxy. */
export function connectorFor(upstream: URL, env: Environment): StartRequest {
  const proxy = proxyFor(upstream, env);
  if (!proxy) return clientFor(upstream);
  const login = loginOf(proxy);
  if (upstream.protocol === "https:") {
    // The login stays out of the URL, which the library prints under DEBUG.
    const agent = new HttpsProxyAgent(proxy.origin, { headers: login, keepAlive: true });
    return (url, options) => httpsRequest(url, { ...options, agent });
  }
  return (url, options) =>
    clientFor(proxy)(proxy.origin, {
      ...options,
      path: url.href,
      headers: { ...options.headers, ...login, host: url.host },
      // Node would check an https proxy's certificate against the Host header.
      servername: isIP(unbracketed(proxy.hostname)) ? "" : proxy.hostname,
    });
}
