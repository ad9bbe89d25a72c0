import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { bracketed } from "./guard.js";

/** Under the 30 seconds that container platforms usually allow, which leaves time to flush. */
const DRAIN_MS = 25_000;
const IDLE_CHECK_MS = 50;

export interface Listening {
  readonly origin: string;
  /** Takes no more requests, and resolves when those under way have been answered. */
  drain(): Promise<void>;
}

export async function listen(
  handle: Parameters<typeof getRequestListener>[0],
  host: string,
  port: number,
): Promise<Listening> {
  const server = createServer(getRequestListener(handle, { overrideGlobalObjects: false }));
  try {
    await once(server.listen(port, host), "listening");
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === "EADDRINUSE" ? "it is in use. Choose another with --port" : code;
    throw new Error(`Cannot listen on port ${port} of ${host}: ${cause}.`);
  }
  return {
    origin: `http://${bracketed(host)}:${(server.address() as AddressInfo).port}`,
    async drain() {
      const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
      const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
      await once(server.close(), "close");
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}
