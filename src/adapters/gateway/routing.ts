import { unescape as percentDecoded } from "node:querystring";
import { matchesModel } from "../../coach/model-sections.js";
import { type Json, string } from "../../wire/json.js";
import type { StartRequest } from "./proxy.js";

export interface Upstream {
  /** A model's name, in which `*` stands for any text. */
  readonly models: string;
  readonly url: URL;
  /** Replaces the client's own. */
  readonly key?: string | undefined;
  readonly start: StartRequest;
}

const KEY_HEADERS = ["authorization", "x-api-key", "api-key"];

/** The model's own name comes first, then the patterns in their order, and a bare `*` last. */
export function upstreamFor(model: string, upstreams: readonly Upstream[]): Upstream | undefined {
  const rank = ({ models }: Upstream) => Number(models.includes("*")) + Number(models === "*");
  return upstreams.filter(({ models }) => matchesModel(models, model)).sort((a, b) => rank(a) - rank(b))[0];
}

/** "" for a request that names none. */
export function modelOf({ pathname }: URL, body: Json | undefined): string {
  const [, inPath] = /^\/v1\/models\/(.+)/.exec(pathname) ?? [];
  return inPath ? percentDecoded(inPath) : string(body?.model);
}

/** The key goes where the client put its own, since the client knows its API. */
export function withKey(given: Headers, key: string | undefined): Headers {
  if (key === undefined) return given;
  const headers = new Headers(given);
  const used = KEY_HEADERS.filter((name) => given.has(name));
  for (const name of used.length > 0 ? used : ["authorization"]) {
    headers.set(name, name === "authorization" ? `Bearer ${key}` : key);
  }
  return headers;
}
