import { LRUCache } from "lru-cache";
import { neutralise } from "../../../prompts/neutralise.js";
import type { Seam } from "../../coach/seam.js";
import { type CallOptions, Calls } from "./calls.js";
import { type Rpc, readRpc, type Send } from "./json-rpc.js";
import { callerOf } from "./meta.js";
import { withoutOutputSchemas } from "./results.js";
import { ToolList } from "./tool-list.js";

export interface Peers {
  readonly toClient: Send;
  readonly toServer: Send;
}

const MAX_OPEN_LISTINGS = 1000;

/**
 * Routes the messages of one connection. Each side numbers its own requests, so only the server's responses are
 * matched, and only against the client's requests. Whatever is not edited crosses byte for byte.
 */
export class McpProxy {
  readonly #seam: Seam;
  readonly #peers: Peers;
  readonly #options: CallOptions;
  readonly #tools: ToolList;
  readonly #calls: Calls;
  /** The client's open `tools/list` requests, and whether each asks for the first page. */
  readonly #listings = new LRUCache<string, boolean>({ max: MAX_OPEN_LISTINGS });
  #queue: Promise<void> = Promise.resolve();

  constructor(seam: Seam, peers: Peers, options: CallOptions) {
    this.#seam = seam;
    this.#peers = peers;
    this.#options = options;
    this.#tools = new ToolList(seam, peers.toServer);
    this.#calls = new Calls(seam, this.#tools, options);
  }

  fromClient(line: Buffer): void {
    const message = this.#seam.enabled ? readRpc(line) : undefined;
    // A response never waits behind a call: the server may need it before it can list its tools.
    if (message && message.method === undefined) this.#peers.toServer(line);
    else this.#queue = this.#queue.then(() => this.#forward(line, message));
  }

  fromServer(line: Buffer): void {
    const message = this.#seam.enabled ? readRpc(line) : undefined;
    if (message?.method === "notifications/tools/list_changed") this.#tools.forget();
    if (message?.id === undefined || message.method !== undefined) this.#peers.toClient(line);
    else if (!this.#tools.takes(message)) this.#peers.toClient(this.#edited(message.id, message) ?? line);
  }

  /** Resolves when all that the client has sent is passed on or answered. */
  flushed(): Promise<void> {
    return this.#queue;
  }

  async #forward(line: Buffer, message: Rpc | undefined): Promise<void> {
    let request: string | undefined;
    if (message?.id !== undefined) {
      const { id, method, params } = message;
      if (method === "initialize") this.#calls.client = callerOf(params).client;
      if (method === "tools/list") this.#listings.set(id, !params.cursor);
      if (method === "tools/call") {
        const decision = await this.#calls.start(id, message).catch((error) => this.#passOn(error));
        if (decision && "answer" in decision) return this.#peers.toClient(decision.answer);
        request = decision?.request;
      }
    }
    this.#peers.toServer(request ?? line);
  }

  #edited(id: string, response: Rpc): string | undefined {
    try {
      const isFirstPage = this.#listings.get(id);
      if (isFirstPage === undefined) return this.#calls.finish(id, response);
      this.#listings.delete(id);
      if (!response.result) return undefined;
      this.#tools.learn(response.result, isFirstPage);
      return this.#options.plainResults ? withoutOutputSchemas(response) : undefined;
    } catch (error) {
      return this.#passOn(error);
    }
  }

  #passOn(error: unknown): undefined {
    this.#seam.warn(
      `An MCP message was passed on unchanged: ${neutralise(error instanceof Error ? error.message : "", 200)}`,
    );
  }
}
