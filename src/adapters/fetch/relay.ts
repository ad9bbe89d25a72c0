import type { CoachInternals } from "../../conversation/internals.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import { sumUsage } from "../core/index.js";
import { type Answer, hasReply, readBody } from "./body.js";
import { chatCompletions } from "./chat/index.js";
import { UpstreamError } from "./errors.js";
import { parseRecord } from "./json.js";
import { markerOf } from "./marker.js";
import { anthropicMessages } from "./messages/index.js";
import type { Protocol, ReplyContext } from "./protocol.js";
import { type Relayed, relayStream } from "./relay-stream.js";
import { furtherBody, type Incoming, rewrite } from "./request.js";
import { responses } from "./responses/index.js";

export const CONVERSATION_HEADER = "x-toolcoach-conversation";
/** Left out of a retry, which is another request: with the first one's key, a server would repeat its first answer. */
export const IDEMPOTENCY_HEADER = "idempotency-key";

const PROTOCOLS: Readonly<Record<string, Protocol>> = {
  "chat/completions": chatCompletions,
  messages: anthropicMessages,
  responses,
};
/** The second group is a side route, such as `count_tokens`, that takes the same history but makes no reply. */
const MODEL_PATH = /\/(chat\/completions|messages|responses)(\/\w+)?\/?$/;

export interface RelayOptions {
  readonly retries: number;
  readonly marker: boolean;
}

export interface Outgoing<A extends Answer> extends Incoming {
  /** Whether the client has given up. */
  aborted(): boolean;
  /** Sends the request with this body. `again` is true for a retry. */
  send(body: string | Buffer, again: boolean): Promise<A>;
}

/** The client gets the status and headers of `answer`, and also its body unless another is given. */
export interface Outcome<A extends Answer> {
  readonly answer: A;
  readonly whole?: string | Buffer;
  readonly stream?: Relayed;
}

export function carriesHistory(method: string, url: URL): boolean {
  return method.toUpperCase() === "POST" && MODEL_PATH.test(url.pathname);
}

function isEventStream({ contentType }: Answer, asked: boolean): boolean {
  return contentType.includes("text/event-stream") || (asked && !contentType.includes("json"));
}

async function relayWhole<A extends Answer>(
  first: A,
  protocol: Protocol,
  context: ReplyContext,
  retry: () => Promise<A>,
): Promise<Outcome<A>> {
  let spent: unknown;
  for (let answer = first; ; answer = await retry()) {
    if (!hasReply(answer)) return { answer };
    const bytes = await readBody(answer.body);
    if (!bytes) throw UpstreamError.tooLarge();
    const reply = parseRecord(new TextDecoder().decode(bytes));
    if (!reply) throw new UpstreamError("The upstream server's answer is not a JSON object.");
    const result = await protocol.whole(reply, context);
    if (result === reply && answer === first) return { answer, whole: bytes };
    spent = sumUsage(spent, reply.usage);
    if (result) return { answer, whole: writeExact({ ...result, usage: spent }) };
  }
}

/** Answers a request for which `carriesHistory` holds. */
export async function relay<A extends Answer>(
  internals: CoachInternals,
  outgoing: Outgoing<A>,
  options: RelayOptions,
): Promise<Outcome<A>> {
  const [, route = "", sideRoute] = MODEL_PATH.exec(outgoing.url.pathname) ?? [];
  const protocol = sideRoute === undefined ? PROTOCOLS[route] : undefined;
  const { body, exchange, streaming = false } = await rewrite(internals, protocol, outgoing, options.retries);
  const { send, parse, aborted } = outgoing;
  const answer = await send(body, false);
  if (!protocol || !exchange || !hasReply(answer)) return { answer };

  const context = { exchange, marker: options.marker ? markerOf : () => ({}) };
  const retry = () => send(furtherBody(protocol, parse(body, true), exchange), true);
  if (!isEventStream(answer, streaming)) return relayWhole(answer, protocol, context, retry);
  return { answer, stream: relayStream(answer, { protocol, context, aborted, retry }) };
}
