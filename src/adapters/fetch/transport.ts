import type { Answer, OtherAttempts } from "../../exchange/index.js";
import { writeExact } from "../../repair/syntax/exact-json.js";
import type { Api, ShowProse } from "../../wire/api.js";
import { errorOf, errorResponse, UpstreamError } from "../../wire/errors.js";
import { errorIn, failureOf } from "../../wire/failure.js";
import { parsePayload } from "../../wire/json.js";
import { withMarkers } from "../../wire/marker.js";
import type { Delivery, Failure } from "../../wire/neutral.js";
import { isCall, partsOf } from "../../wire/parts.js";
import { readBody } from "./body.js";
import { ClientStream } from "./client-stream.js";
import { type Head, type HttpResponse, isOk, nodeStreamOf } from "./response.js";
import { failureAt, readStream } from "./server-stream.js";

const NO_REPLY = { replies: [], usage: { inputTokens: 0, outputTokens: 0 }, streamed: false };
const CONTENT_TYPES = { sse: "text/event-stream", ndjson: "application/x-ndjson" };
const NO_CONTENT = new Set([204, 205, 304]);

const hasReply = (head: Head) => isOk(head) && !NO_CONTENT.has(head.status);

export interface Client {
  readonly api: Api;
  readonly model: string;
  readonly wantsStream: boolean;
  readonly marker: boolean;
  /** Aborts when the client leaves. */
  readonly signal: AbortSignal | undefined;
  /** Gives the client its response, once. */
  respond(response: HttpResponse): void;
}

/** The body has been decoded, so its length and encoding no longer hold. */
function headOf({ status, statusText, headers: given }: Head): Head {
  const headers = new Headers(given);
  headers.delete("content-length");
  headers.delete("content-encoding");
  return { status, statusText, headers };
}

const fieldFor = (otherAttempts: OtherAttempts | undefined) => (otherAttempts ? { toolcoach: { otherAttempts } } : {});

/** Turns the server's HTTP responses into answers, and the one that is delivered into the client's response. */
export class Transport {
  /** Aborts when the client leaves, or stops reading. */
  readonly signal: AbortSignal;
  readonly #cancelled = new AbortController();
  /** Set once the client has its status, after which even an error must go as an event. */
  #stream: ClientStream | undefined;

  constructor(private readonly client: Client) {
    this.signal = client.signal ? AbortSignal.any([client.signal, this.#cancelled.signal]) : this.#cancelled.signal;
  }

  async answer(request: () => Promise<HttpResponse>, show: ShowProse): Promise<Answer<void>> {
    try {
      const response = await request();
      const type = response.headers.get("content-type") ?? "";
      const streams = type.includes(CONTENT_TYPES.sse) || (this.client.wantsStream && !/\/json\b/.test(type));
      return await (hasReply(response) && streams ? this.#streamed(response, show) : this.#whole(response));
    } catch (error) {
      if (this.signal.aborted) throw error;
      return { ...NO_REPLY, failure: {}, deliver: () => this.fail(error) };
    }
  }

  /** Tells the client of an error. One that only the caller of `fetch` can be told of is thrown again. */
  fail(error: unknown): void {
    const { message, status } = UpstreamError.from(error);
    if (this.#stream) this.#stream.fail(errorOf(message, status));
    else if (error instanceof UpstreamError) this.client.respond(errorResponse(message, status, this.client.api));
    else throw error;
  }

  async #whole(response: HttpResponse): Promise<Answer<void>> {
    const { api, respond } = this.client;
    const bytes = await readBody(response.body);
    if (!bytes) throw UpstreamError.tooLarge();
    const body = parsePayload(new TextDecoder().decode(bytes));
    const relay = () => respond(new Response(NO_CONTENT.has(response.status) ? null : bytes, headOf(response)));
    const error = body && errorIn(body);
    const answer = api.readAnswer(body ?? {});
    // A host may run the calls of an answer without looking at its error, so they are judged as a stopped reply's.
    if (!hasReply(response) || (error && !partsOf(answer.replies).some(isCall))) {
      const event = {
        ...errorOf(`The upstream server answered with status ${response.status}.`, response.status),
        ...error,
      };
      const failure = failureOf(error, isOk(response) ? undefined : response.status);
      return this.#failed(failure, () => (this.#stream ? this.#stream.fail(event) : relay()));
    }
    if (!body) throw new UpstreamError("The upstream server's answer is not a JSON object.");
    return {
      ...answer,
      replies: answer.replies.map((reply) => (error ? { ...reply, finish: "stopped" } : reply)),
      streamed: false,
      deliver: (deliveries = [], others) => {
        if (this.#stream)
          throw new UpstreamError("The upstream server streamed one answer of a turn, and not another.");
        const written = api.writeAnswer(body, this.#marked(deliveries));
        if (written === body && !others) relay();
        else respond(new Response(writeExact({ ...written, ...fieldFor(others) }), headOf(response)));
      },
    };
  }

  /** An error in place of a reply. A call that is read from it goes to the client in a reply of our making. */
  #failed(failure: Failure, relay: () => void): Answer<void> {
    const { api, model, wantsStream, respond } = this.client;
    const headers = { "content-type": wantsStream ? CONTENT_TYPES[api.framing] : "application/json" };
    const deliver: Answer<void>["deliver"] = (deliveries, others) => {
      if (!deliveries) return relay();
      if (!wantsStream) {
        const written = api.writeAnswer(api.blankAnswer(model), this.#marked(deliveries));
        return respond(new Response(writeExact({ ...written, ...fieldFor(others) }), { headers }));
      }
      const stream = this.#begin(new Response(null, { headers }));
      const reader = stream.readerFor((delta) => delta);
      reader.end();
      reader.deliver(this.#marked(deliveries), fieldFor(others));
      stream.end();
    };
    return { ...NO_REPLY, failure, deliver };
  }

  async #streamed(response: HttpResponse, show: ShowProse): Promise<Answer<void>> {
    const stream = this.#begin(response);
    const reader = stream.readerFor(show);
    const ending = await readStream(nodeStreamOf(response), this.client.api, reader, stream, this.signal);
    const answer = reader.end();
    await stream.flush();
    return {
      ...answer,
      streamed: true,
      failure: failureAt(ending),
      deliver: (deliveries, others) => {
        if (deliveries) reader.deliver(this.#marked(deliveries), fieldFor(others));
        else if (typeof ending === "string") this.fail(UpstreamError.endedEarly());
        else stream.out.send(reader.withoutCalls?.(ending.payload) ?? ending.payload, ending.event.event);
        stream.end();
      },
    };
  }

  #begin(response: Head): ClientStream {
    const { api, model, respond } = this.client;
    if (this.#stream) return this.#stream;
    this.#stream = new ClientStream(api, model, this.signal, () => this.#cancelled.abort());
    respond({ ...headOf(response), body: this.#stream.body });
    return this.#stream;
  }

  #marked(deliveries: readonly Delivery[]): readonly Delivery[] {
    return this.client.marker ? deliveries.map(withMarkers) : deliveries;
  }
}
