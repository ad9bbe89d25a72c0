import { canonicalKey, type ProfileKey } from "../../store/index.js";

export interface ModelAddress {
  readonly model: string;
  /** A provider label or a URL, of which only the origin is kept. */
  readonly endpoint?: string | undefined;
}

const MAX_NAME_LENGTH = 200;
const GIB = 2 ** 30;

/** 128 bits as hex. Built-in modules load on first use here, to keep the main entry's import fast. */
export const digest = (text: string): string =>
  process.getBuiltinModule("node:crypto").hash("sha256", text, "hex").slice(0, 32);

/** A long name keeps its start, and stays distinct. */
export const bounded = (name: string): string =>
  name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH - 9)}~${digest(name).slice(0, 8)}` : name;

let machine: string | undefined;

/** Processor, cores and memory: the same after a container restarts, unlike its host name. */
export function machineClass(): string {
  if (machine === undefined) {
    const os = process.getBuiltinModule("node:os");
    const cores = os.cpus();
    const processor = (cores[0]?.model ?? "").toLowerCase().replace(/\((?:r|tm)\)|@.*|\b(?:cpu|processor)\b/g, "");
    const words = processor.match(/[a-z0-9]+/g) ?? [os.arch()];
    machine = [...words, `${cores.length}c`, `${Math.round(os.totalmem() / GIB)}g`].join("-");
  }
  return machine;
}

/** A provider's label as it is; of an address, only the origin, since keys travel in every other part. */
function endpointOf(given: string): string {
  const endpoint = given.trim();
  const scheme = /^[a-z][a-z\d+.-]*:\/\//i.exec(endpoint)?.[0] ?? "";
  if (scheme && URL.canParse(endpoint)) {
    const { protocol, host } = new URL(endpoint);
    return `${protocol}//${host}`;
  }
  const rest = endpoint.slice(Math.max(scheme.length, endpoint.lastIndexOf("@") + 1));
  const isAddress = scheme !== "" || /^(?:[^/]*[.:]|localhost\b)/.test(rest);
  return scheme + rest.split(isAddress ? /[/?#]/ : /[?#]/, 1).join("");
}

/** In the caller's own spelling. */
export function keyAsGiven(host: string, { model, endpoint }: ModelAddress): ProfileKey {
  if (typeof model !== "string") throw new TypeError("`model` must be the model's name, as a string.");
  return { host, endpoint: bounded(endpointOf(String(endpoint ?? ""))), model: bounded(model) };
}

export const keyOf = (host: string, address: ModelAddress): ProfileKey => canonicalKey(keyAsGiven(host, address));
