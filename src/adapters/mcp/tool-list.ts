import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Fields } from "../../../registry/index.js";
import type { CoachInternals } from "../../conversation/internals.js";
import type { Tool } from "../../repair/types.js";
import { record, records, string } from "../../wire/json.js";
import type { Rpc, Send } from "./json-rpc.js";

/** How long calls wait for a listing. Its answer is still used when it comes later. */
const WAIT_MS = 10_000;
/** When a listing with no answer is taken for lost. */
const ASK_AGAIN_MS = 30_000;
/** Stands in for `ttlMs: 0`, which is what servers send when their author chose nothing. */
const SHORTEST_TTL_MS = 5000;
const MAX_PAGES = 1000;

/** Of two tools with one name, the later stands. */
export function toolsIn(...pages: Fields[]): Tool[] {
  const tools = pages
    .flatMap((page) => records(page.tools))
    .flatMap(({ name, description, inputSchema }) => {
      if (typeof name !== "string") return [];
      return { name, description: string(description), inputSchema: record(inputSchema) };
    });
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

/** The server's tools: overheard when the client lists them, and asked for when it has not. */
export class ToolList {
  /** Keeps our own requests apart from any id that the client may choose. */
  readonly #idPrefix = `"toolcoach-${randomUUID()}-`;
  #requests = 0;
  #awaited: { readonly id: string; resolve(page: Fields | undefined): void } | undefined;
  #tools = new Map<string, Tool>();
  #expiresAt = Number.POSITIVE_INFINITY;
  #changes = 0;
  /** Our own listing, until its last page comes. `tools` settles by the end of the wait. */
  #listing: { readonly askedAt: number; readonly tools: Promise<Tool[] | undefined> } | undefined;

  constructor(
    private readonly internals: CoachInternals,
    private readonly toServer: Send,
  ) {}

  forget(): void {
    this.#tools = new Map();
    this.#expiresAt = Number.POSITIVE_INFINITY;
    this.#changes++;
  }

  learn(page: Fields, isFirst: boolean): void {
    if (isFirst) this.forget();
    for (const tool of toolsIn(page)) this.#tools.set(tool.name, tool);
    if (typeof page.ttlMs !== "number") return;
    this.#expiresAt = Math.min(this.#expiresAt, this.internals.now() + (page.ttlMs || SHORTEST_TTL_MS));
  }

  /** True for the answer to one of our own requests, however late: the client must not see it. */
  takes({ id, result }: Rpc): boolean {
    if (id !== undefined && id === this.#awaited?.id) this.#awaited.resolve(result);
    return id?.startsWith(this.#idPrefix) ?? false;
  }

  get isStale(): boolean {
    return this.internals.now() >= this.#expiresAt;
  }

  /** The last list, if it has the tool. A server may add one and not say so, so only `fetch` shows a name to be wrong. */
  knownWith(name: string): Tool[] | undefined {
    return this.#tools.has(name) ? [...this.#tools.values()] : undefined;
  }

  /** Undefined when the server refuses or is late. Calls do not wait again for a server that is still late. */
  fetch(meta: Fields | undefined): Promise<Tool[] | undefined> {
    const askedAt = this.internals.now();
    const late = this.#listing;
    if (late && askedAt < late.askedAt + ASK_AGAIN_MS) return late.tools;
    const listed = this.#list(meta).finally(() => {
      this.#listing = undefined;
    });
    this.#listing = {
      askedAt,
      tools: late?.tools ?? Promise.race([listed, sleep(WAIT_MS, undefined, { ref: false })]),
    };
    return this.#listing.tools;
  }

  async #list(meta: Fields | undefined): Promise<Tool[] | undefined> {
    const changes = this.#changes;
    const pages: Fields[] = [];
    let cursor: string | undefined;
    do {
      const page = await this.#ask({ cursor, _meta: meta });
      if (!page || !Array.isArray(page.tools) || pages.push(page) > MAX_PAGES) return undefined;
      cursor = string(page.nextCursor) || undefined;
    } while (cursor);
    // After a change or another listing meanwhile, these pages serve only the call that asked for them.
    if (changes === this.#changes) for (const page of pages) this.learn(page, page === pages[0]);
    return toolsIn(...pages);
  }

  #ask(params: Fields): Promise<Fields | undefined> {
    const id = `${this.#idPrefix}${this.#requests++}"`;
    return new Promise((resolve) => {
      this.#awaited = { id, resolve };
      this.toServer(`{"jsonrpc":"2.0","id":${id},"method":"tools/list","params":${JSON.stringify(params)}}`);
    });
  }
}
