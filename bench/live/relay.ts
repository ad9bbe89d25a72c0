import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { type ChatRequest, type Complete, type Completion, HttpError } from "./chat.js";

/** A request that reached the model. It has no completion if the server answered with an error. */
export interface Exchange {
  readonly request: ChatRequest;
  completion?: Completion;
}

/** Every arm's upstream, which sees what the model sees, hidden retries included. It knows a run by its seed. */
export interface Relay {
  readonly url: string;
  /** Gives what `run` gave, and the requests with this seed that came meanwhile. */
  record<T>(seed: number, run: () => Promise<T>): Promise<[T, Exchange[]]>;
}

export async function startRelay(model: Complete, port: number): Promise<Relay> {
  const running = new Map<number, Exchange[]>();
  // A model that cannot be reached must stop the evaluation, not count against an arm.
  let failure: unknown;

  async function answer(request: ChatRequest): Promise<Completion> {
    const exchanges = running.get(request.seed);
    if (!exchanges) throw new Error("A request came without its seed. A proxy must pass `seed` on.");
    const exchange: Exchange = { request };
    exchanges.push(exchange);
    exchange.completion = await model(request);
    return exchange.completion;
  }

  const server = createServer(async (request, response) => {
    if (!request.url?.endsWith("/chat/completions")) return void response.writeHead(404).end();
    response.setHeader("content-type", "application/json");
    try {
      response.end(JSON.stringify(await answer((await json(request)) as ChatRequest)));
    } catch (error) {
      if (error instanceof HttpError && error.mayBeModelFault)
        return void response.writeHead(error.status).end(error.body);
      failure = error;
      response.writeHead(502).end();
    }
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    async record(seed, run) {
      const exchanges: Exchange[] = [];
      running.set(seed, exchanges);
      const result = await run();
      running.delete(seed);
      if (failure) throw failure;
      if (exchanges.length === 0) throw new Error("No request reached the relay. Make it the proxy's upstream.");
      return [result, exchanges];
    },
  };
}
