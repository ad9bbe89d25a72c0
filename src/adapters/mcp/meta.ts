import type { Fields } from "../../../registry/index.js";
import { record, string } from "../../wire/json.js";

const VERSION = "io.modelcontextprotocol/protocolVersion";
const CLIENT = "io.modelcontextprotocol/clientInfo";
const CAPABILITIES = "io.modelcontextprotocol/clientCapabilities";

/** What a request's `_meta` says about who is calling. The protocol itself names only the client. "" is unknown. */
export interface Caller {
  readonly model: string;
  readonly client: string;
  readonly conversation: string;
  /** Present from protocol 2026-07-28, which has no handshake: every request, ours too, must carry it. */
  readonly handshake: Fields | undefined;
}

export function callerOf(params: Fields): Caller {
  const meta = record(params._meta);
  const codex = record(meta["x-codex-turn-metadata"]);
  return {
    model: string(meta["toolcoach/model"]) || string(codex.model),
    client: string(record(meta[CLIENT] ?? params.clientInfo).name),
    conversation: string(codex.session_id),
    handshake:
      VERSION in meta ? Object.fromEntries([VERSION, CLIENT, CAPABILITIES].map((key) => [key, meta[key]])) : undefined,
  };
}
