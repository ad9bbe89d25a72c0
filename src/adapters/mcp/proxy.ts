import { LRUCache } from "lru-cache";
import { neutralise } from "../../../prompts/neutralise.js";
import type { CoachInternals } from "../../conversation/internals.js";
import { messageOf } from "../../runtime.js";
import { type CallOptions, Calls, type Decision } from "./calls.js";
import { type Packet, type Rpc, readPacket, type Send } from "./json-rpc.js";
import { ConfiguredLessons } from "./lessons.js";
import { callerOf } from "./meta.js";
import { editListing } from "./results.js";
import { Sessions } from "./sessions.js";
import { ToolList, toolsIn } from "./tool-list.js";

export interface Peers {
  readonly toClient: Send;
  readonly toServer: Send;
}

const OPEN_LISTING_BYTES = 2 ** 20;

const isResponse = (message: Rpc): message is Rpc & { id: string } =>
  message.id !== undefined && message.method === undefined;

/** Sends what is left of a line's messages: the line itself when that is all of them, as they were. */
function passEdited(send: Send, line: Buffer, { messages, lineOf }: Packet, texts: readonly string[]): void {
  if (messages.every(({ text }, index) => text === texts[index])) send(line);
  else if (texts.length > 0) send(lineOf(texts));
}

/**
 * Routes the messages of one connection. Each side numbers its own requests, so only the server's responses are
 * matched, and only against the client's requests. Whatever is not edited crosses byte for byte.
 */
export class McpProxy {
  readonly #tools: ToolList;
  readonly #sessions: Sessions;
  readonly #lessons: ConfiguredLessons;
  readonly #calls: Calls;
  /** The client's open `tools/list` requests. */
  readonly #listings = new LRUCache<string, Rpc>({
    maxSize: OPEN_LISTING_BYTES,
    sizeCalculation: ({ text }) => text.length,
  });
  #queue: Promise<void> = Promise.resolve();

  constructor(
    private readonly internals: CoachInternals,
    private readonly peers: Peers,
    private readonly options: CallOptions,
  ) {
    this.#tools = new ToolList(internals, peers.toServer);
    this.#sessions = new Sessions(internals, options.model);
    this.#lessons = new ConfiguredLessons(this.#sessions, internals.warn);
    this.#calls = new Calls(this.#sessions, this.#tools, this.#lessons, options, internals.warn);
  }

  fromClient(line: Buffer): void {
    const packet = this.internals.enabled ? readPacket(line) : undefined;
    // A response never waits behind a call: the server may need it before it can list its tools.
    if (!packet || packet.messages.every(isResponse)) this.peers.toServer(line);
    else this.#queue = this.#queue.then(() => this.#forward(line, packet));
  }

  /** The next line must wait for this one. */
  async fromServer(line: Buffer): Promise<void> {
    if (!this.internals.enabled) {
      this.peers.toClient(line);
      return;
    }
    const packet = readPacket(line);
    const texts: string[] = [];
    for (const message of packet.messages) {
      if (message.method === "notifications/tools/list_changed") this.#tools.forget();
      if (!isResponse(message)) texts.push(message.text);
      else if (!this.#tools.takes(message)) {
        texts.push((await this.#edited(message.id, message).catch((error) => this.#passOn(error))) ?? message.text);
      }
    }
    passEdited(this.peers.toClient, line, packet, texts);
  }

  /** Resolves when all that the client has sent is passed on or answered. */
  flushed(): Promise<void> {
    return this.#queue;
  }

  /** Counts the calls that the server never answered. */
  close(): void {
    this.#calls.close();
  }

  /** The bounces in a batch are answered at once, in a batch of their own. */
  async #forward(line: Buffer, packet: Packet): Promise<void> {
    const requests: string[] = [];
    const answers: string[] = [];
    for (const message of packet.messages) {
      const decision = await this.#decide(message).catch((error) => this.#passOn(error));
      if (decision && "answer" in decision) answers.push(decision.answer);
      else requests.push(decision?.request ?? message.text);
    }
    if (answers.length > 0) this.peers.toClient(packet.lineOf(answers));
    passEdited(this.peers.toServer, line, packet, requests);
  }

  async #decide(message: Rpc): Promise<Decision | undefined> {
    const { id, method, params } = message;
    if (id === undefined) return undefined;
    if (method === "initialize") this.#sessions.client = callerOf(params).client;
    if (method === "tools/list") this.#listings.set(id, message);
    return method === "tools/call" ? this.#calls.start(id, message) : undefined;
  }

  async #edited(id: string, response: Rpc): Promise<string | undefined> {
    const params = this.#listings.get(id)?.params;
    if (!params) return this.#calls.finish(id, response);
    this.#listings.delete(id);
    if (!response.result) return undefined;
    const isFirstPage = !params.cursor;
    this.#tools.learn(response.result, isFirstPage);
    const lessons = await this.#lessons.forPage(toolsIn(response.result), callerOf(params), isFirstPage);
    return editListing(response, lessons, this.options.plainResults ?? false);
  }

  #passOn(error: unknown): undefined {
    this.internals.warn(`An MCP message was passed on unchanged: ${neutralise(messageOf(error), 200)}`);
  }
}
