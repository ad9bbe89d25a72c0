import { randomUUID } from "node:crypto";
import type { CoachInternals } from "../../conversation/internals.js";
import type { RequestContext } from "../../conversation/request-context.js";
import type { Tool } from "../../repair/types.js";
import type { Caller } from "./meta.js";

/** Finds the model and the conversation that a request on one connection belongs to. */
export class Sessions {
  /** From the handshake, on protocol versions that have one. */
  client = "";
  readonly #connection = randomUUID();

  constructor(
    private readonly coach: CoachInternals,
    private readonly model: string | undefined,
  ) {}

  open(tools: Tool[], caller: Caller, { preview = false } = {}): Promise<RequestContext> {
    return this.coach.open({
      model: caller.model || this.model || caller.client || this.client || "unknown",
      endpoint: "mcp",
      id: caller.conversation || this.#connection,
      tools,
      unruled: true,
      preview,
    });
  }
}
