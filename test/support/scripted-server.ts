import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setImmediate } from "node:timers/promises";
import { onTestFinished } from "vitest";
import { type Api, eventStream, framed, type ScriptedReply, wireReply } from "./wire-replies.js";

export interface SeenRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  /** The parsed body, when it is JSON. */
  body;
}

/** A reply in the API that the request's path names, or a function that answers by hand or returns such a reply. */
export type Step = ScriptedReply | ((response: ServerResponse, request: SeenRequest) => unknown);

export const answerWith =
  (body, type = "application/json") =>
  (response) =>
    response.writeHead(200, { "content-type": type }).end(body);
export const streamOf = (events) => answerWith(eventStream(events), "text/event-stream");

const streams = ({ path, body }: SeenRequest) => body?.stream ?? apiOf(path) === "ollama";

/** An error in the form of the request's API. */
export const failWith = (status, error) => (response, request) =>
  response
    .writeHead(status, { "content-type": "application/json" })
    .end(JSON.stringify({ error: apiOf(request.path) === "ollama" ? error.message : error }));

/** The same error, but as an event after a stream's first one. */
export const failMidStream = (status, error) => (response, request) => {
  if (!streams(request)) return failWith(status, error)(response, request);
  const api = apiOf(request.path);
  const [first] = wireReply(api, { reasoning: "Hm." }).events;
  const event = { ollama: { error: error.message }, chat: { error } }[api] ?? { type: "error", ...error, error };
  const [type, text] = framed(api, [first, event]);
  return answerWith(text, type)(response);
};

function apiOf(path: string): Api {
  if (path.includes("/api/chat")) return "ollama";
  return path.includes("/messages") ? "messages" : path.includes("/responses") ? "responses" : "chat";
}

function parsed(body: string) {
  try {
    return JSON.parse(body);
  } catch {
    return undefined;
  }
}

/**
 * A model server on loopback that plays `script`, one step a request, and then says "Done." to every other. Streams
 * are split at arbitrary bytes, the same ones for the same `seed`. It closes when the test ends.
 */
export async function scriptedServer(script: Step[] = [], { seed = 1 } = {}) {
  const steps = [...script];
  const requests: SeenRequest[] = [];
  let state = seed;

  async function play(reply: ScriptedReply, request: SeenRequest, response: ServerResponse) {
    const api = apiOf(request.path);
    const { whole, events } = wireReply(api, reply);
    const [type, text] = streams(request) ? framed(api, events) : ["application/json", JSON.stringify(whole)];
    response.writeHead(200, { "content-type": type });
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; ) {
      state = (state * 48271) % 2147483647;
      const end = at + 1 + (state % 300);
      response.write(bytes.subarray(at, end));
      at = end;
      await setImmediate();
    }
    response.end();
  }

  const server = createServer(async (incoming, response) => {
    const body = await text(incoming);
    const request = {
      method: incoming.method,
      path: incoming.url,
      headers: incoming.headers,
      text: body,
      body: parsed(body),
    };
    requests.push(request);
    const step = steps.shift() ?? { text: "Done." };
    const reply = typeof step === "function" ? await step(response, request) : step;
    if (reply?.constructor === Object) await play(reply, request, response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  onTestFinished(close);
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, url: `${origin}/v1`, requests, steps, close };
}
