import { randomUUID } from "node:crypto";
import type { Fields } from "../../../registry/index.js";
import type { CoachInternals } from "../../conversation/internals.js";
import { record, records, string } from "../../history/fields.js";
import type { Tool } from "../../repair/types.js";
import type { Rpc, Send } from "./json-rpc.js";

const LIST_TIMEOUT_MS = 10_000;
const MAX_PAGES = 1000;

function toolsIn(page: Fields): Tool[] {
  return records(page.tools).flatMap(({ name, description, inputSchema }) => {
    if (typeof name !== "string") return [];
    return { name, description: string(description), inputSchema: record(inputSchema) };
  });
}

/** The server's tools: overheard when the client lists them, and asked for when it has not. */
export class ToolList {
  readonly #internals: CoachInternals;
  readonly #toServer: Send;
  /** Keeps our own requests apart from any id that the client may choose. */
  readonly #idPrefix = `"toolcoach-${randomUUID()}-`;
  #requests = 0;
  #awaited: { readonly id: string; resolve(page: Fields | undefined): void } | undefined;
  #tools = new Map<string, Tool>();
  #expiresAt = Number.POSITIVE_INFINITY;
  #changes = 0;
  /** A server that never answered is not waited for on every call. */
  #silent = false;

  constructor(internals: CoachInternals, toServer: Send) {
    this.#internals = internals;
    this.#toServer = toServer;
  }

  forget(): void {
    this.#tools = new Map();
    this.#expiresAt = Number.POSITIVE_INFINITY;
    this.#silent = false;
    this.#changes++;
  }

  learn(page: Fields, isFirst: boolean): void {
    if (isFirst) this.forget();
    for (const tool of toolsIn(page)) this.#tools.set(tool.name, tool);
    if (typeof page.ttlMs === "number") this.#expiresAt = Math.min(this.#expiresAt, this.#internals.now() + page.ttlMs);
  }

  /** True for the answer to one of our own requests, however late: the client must not see it. */
  takes({ id, result }: Rpc): boolean {
    if (id !== undefined && id === this.#awaited?.id) this.#awaited.resolve(result);
    return id?.startsWith(this.#idPrefix) ?? false;
  }

  /**
   * The tools to judge a call by, or undefined when the server will not list them. A name is taken for unknown only
   * after a fresh listing, since a server may add a tool and not say so. One call at a time may ask.
   */
  async for(name: string, meta: Fields | undefined): Promise<Tool[] | undefined> {
    if (this.#tools.has(name) && this.#internals.now() < this.#expiresAt) return [...this.#tools.values()];
    const changes = this.#changes;
    const pages = this.#silent ? undefined : await this.#pages(meta);
    if (!pages) return undefined;
    const overtaken = changes !== this.#changes;
    for (const page of pages) this.learn(page, page === pages[0]);
    const tools = [...this.#tools.values()];
    if (overtaken) this.forget();
    return tools;
  }

  async #pages(meta: Fields | undefined): Promise<Fields[] | undefined> {
    const pages: Fields[] = [];
    const timer = setTimeout(() => {
      this.#silent = true;
      this.#awaited?.resolve(undefined);
    }, LIST_TIMEOUT_MS).unref();
    try {
      let cursor: string | undefined;
      do {
        const page = await this.#ask({ cursor, _meta: meta });
        if (!page || !Array.isArray(page.tools) || pages.push(page) > MAX_PAGES) return undefined;
        cursor = string(page.nextCursor) || undefined;
      } while (cursor);
      return pages;
    } finally {
      clearTimeout(timer);
    }
  }

  #ask(params: Fields): Promise<Fields | undefined> {
    const id = `${this.#idPrefix}${this.#requests++}"`;
    return new Promise((resolve) => {
      this.#awaited = { id, resolve };
      this.#toServer(`{"jsonrpc":"2.0","id":${id},"method":"tools/list","params":${JSON.stringify(params)}}`);
    });
  }
}
