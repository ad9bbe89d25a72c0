import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { ChatRequest, Complete } from "./chat.js";

/** The gateway gives up on a silent upstream, and a model on a busy CPU can be silent for minutes. */
const KEEP_ALIVE_MS = 60_000;

/** The gateway's upstream, which lets the evaluation see what the model sees. Profiles are kept by origin, so there is one. */
export interface Relay {
  /** Returns a base URL of its own for `complete`. */
  mount(complete: Complete): string;
}

async function answer(complete: Complete, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeader("content-type", "application/json");
  const keepAlive = setInterval(() => response.write(" "), KEEP_ALIVE_MS);
  try {
    response.end(JSON.stringify(await complete((await json(request)) as ChatRequest)));
  } catch (error) {
    response.statusCode = 502;
    response.end(JSON.stringify({ error: { message: String(error) } }));
  } finally {
    clearInterval(keepAlive);
  }
}

export async function startRelay(): Promise<Relay> {
  const mounted: Complete[] = [];
  const server = createServer((request, response) => {
    const complete = mounted[Number(request.url?.split("/")[1])];
    if (complete) void answer(complete, request, response);
    else response.writeHead(404).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  return {
    mount: (complete) => `http://127.0.0.1:${port}/${mounted.push(complete) - 1}/v1`,
  };
}
