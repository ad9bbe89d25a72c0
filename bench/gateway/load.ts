import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { Conversation } from "./workload.js";

export const STREAMS = 64;
const REQUEST_TIMEOUT_MS = 60_000;

/** The concurrent clients of one server. */
export class Load {
  readonly #url: string;
  readonly #conversations = Array.from({ length: STREAMS }, () => new Conversation());
  /** How many replies came back with a repaired call. */
  repaired = 0;

  constructor(url: string) {
    this.#url = url;
  }

  /** Makes `count` requests and returns the seconds that they took. With a gap of 0, a reply comes in one write. One that is not whole throws. */
  async run(count: number, gapMs: number): Promise<number> {
    const agent = new Agent({ keepAlive: true });
    const started = performance.now();
    let left = count;
    await Promise.all(
      this.#conversations.map(async (conversation) => {
        while (left-- > 0) await this.#step(conversation, gapMs, agent);
      }),
    );
    agent.destroy();
    return (performance.now() - started) / 1000;
  }

  async #step(conversation: Conversation, gapMs: number, agent: Agent): Promise<void> {
    const headers = { "content-type": "application/json" };
    const sent = request(`${this.#url}/chat/completions?gap=${gapMs}`, {
      method: "POST",
      agent,
      headers,
      timeout: REQUEST_TIMEOUT_MS,
    });
    sent.on("timeout", () => sent.destroy(new Error("A request timed out.")));
    const [response] = await once(sent.end(conversation.request()), "response");
    const reply = await text(response as IncomingMessage);
    const callId = /"id":"(call_\w+)"/.exec(reply)?.[1];
    if (callId === undefined || !reply.endsWith("data: [DONE]\n\n"))
      throw new Error(`Not a whole reply: ${reply.slice(-300)}`);
    if (reply.includes('"toolcoach"')) this.repaired++;
    conversation.answer(callId);
  }
}
