import { randomUUID } from "node:crypto";
import { LRUCache } from "lru-cache";
import type { CoachInternals, Counted, RequestContext } from "../../conversation/internals.js";
import { digest } from "../../counters/profile-key.js";
import { string } from "../../history/fields.js";
import { argumentsText } from "../../repair/syntax/exact-json.js";
import type { Runnable } from "../../repair/types.js";
import { errorLine, INVALID_PARAMS, type Rpc, resultLine } from "./json-rpc.js";
import { callerOf } from "./meta.js";
import { RawObject } from "./raw-json.js";
import { annotate, textsOf } from "./results.js";
import type { ToolList } from "./tool-list.js";

export interface CallOptions {
  /** The model to count calls for, unless a request names its own. Default: the client's name. */
  readonly model?: string | undefined;
  /** Hides output schemas, and sends a result that carries a note as text alone. */
  readonly plainResults?: boolean | undefined;
}

/** A call that has gone to the server. */
interface Running {
  readonly session: RequestContext;
  readonly review: Counted;
  readonly ran: Runnable;
  /** The name and the arguments as the client sent them. */
  readonly sent: string;
}

/** `answer` goes back to the client. `request` goes to the server, and is absent when the client's own line will do. */
export type Decision = { readonly answer: string } | { readonly request?: string };

const MAX_OPEN_CALLS = 1000;

/** Judges `tools/call` requests, and adds notes to their results. */
export class Calls {
  /** From the handshake, on protocol versions that have one. */
  client = "";
  readonly #coach: CoachInternals;
  readonly #tools: ToolList;
  readonly #options: CallOptions;
  readonly #connection = randomUUID();
  readonly #running = new LRUCache<string, Running>({ max: MAX_OPEN_CALLS });
  /** Calls that the server answered with a question. The client sends them again, and they count once. */
  readonly #paused = new LRUCache<string, Running>({ max: MAX_OPEN_CALLS });

  constructor(coach: CoachInternals, tools: ToolList, options: CallOptions) {
    this.#coach = coach;
    this.#tools = tools;
    this.#options = options;
  }

  async start(id: string, { text, params }: Rpc): Promise<Decision> {
    const name = string(params.name);
    if (name === "") return {};
    const caller = callerOf(params);
    const tools = await this.#tools.for(name, caller.handshake);
    if (!tools) {
      this.#coach.warn("The MCP server did not list its tools, so calls go to it unchecked.");
      return {};
    }

    const message = new RawObject(text);
    const rawParams = message.child("params");
    const call = { name, arguments: rawParams.get("arguments") ?? "{}" };
    const sent = name + call.arguments;
    const paused = "inputResponses" in params || "requestState" in params ? this.#resume(sent) : undefined;
    const session = await this.#coach.open({
      model: caller.model || this.#options.model || caller.client || this.client || "unknown",
      endpoint: "mcp",
      id: caller.conversation || this.#connection,
      tools,
      unruled: true,
    });
    const review =
      paused?.review ??
      session.countCall(session.toolset.judge(call, { ...session.judgeOptions, wire: true, keepName: true }));
    const { result } = review.judgement;

    if (result.outcome === "bounced") {
      // A client that asked for a task takes nothing else for a result.
      if ("task" in params) return { answer: errorLine(id, INVALID_PARAMS, result.message) };
      const content = [{ type: "text", text: result.message }];
      return { answer: resultLine(id, { content, isError: true, resultType: caller.handshake && "complete" }) };
    }
    this.#running.set(id, { session, review, ran: result, sent });
    if (result.outcome === "clean") return {};
    return { request: message.set("params", rawParams.set("arguments", argumentsText(review.judgement))).toString() };
  }

  /** Counts how a call ended. Returns the line for the client, when it differs from the server's. */
  finish(id: string, response: Rpc): string | undefined {
    const running = this.#running.get(id);
    if (!running) return undefined;
    this.#running.delete(id);
    const { session, review, ran } = running;
    const { result, error } = response;
    if (result?.resultType === "input_required") {
      this.#paused.set(digest(running.sent), running);
      return undefined;
    }

    const isTask = result !== undefined && ("task" in result || result.resultType === "task") && !("content" in result);
    const guidance = session.recordOutcome(review, {
      failed: isTask ? undefined : !result || result.isError === true,
      text: result ? textsOf(result).join("\n") : string(error?.message),
      arguments: ran.arguments,
    });
    const lines = isTask ? "" : [review.notes, guidance].filter(Boolean).join("\n");
    return annotate(response, { lines, repairs: ran.repairs, plain: this.#options.plainResults ?? false });
  }

  #resume(sent: string): Running | undefined {
    const key = digest(sent);
    const paused = this.#paused.get(key);
    this.#paused.delete(key);
    return paused;
  }
}
