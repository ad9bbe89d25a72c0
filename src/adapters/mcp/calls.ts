import { LRUCache } from "lru-cache";
import type { RequestContext } from "../../conversation/request-context.js";
import { digest } from "../../counters/profile-key.js";
import { argumentsText } from "../../repair/syntax/exact-json.js";
import type { Judgement, Runnable, Tool, ToolCall } from "../../repair/types.js";
import { notesBefore } from "../../teaching/index.js";
import { string } from "../../wire/json.js";
import { errorLine, INVALID_PARAMS, type Rpc, resultLine } from "./json-rpc.js";
import type { ConfiguredLessons } from "./lessons.js";
import { type Caller, callerOf } from "./meta.js";
import { RawObject } from "./raw-json.js";
import { annotate, textsOf } from "./results.js";
import type { Sessions } from "./sessions.js";
import type { ToolList } from "./tool-list.js";

export interface CallOptions {
  /** The model to count calls for, unless a request names its own. Default: the client's name. */
  readonly model?: string | undefined;
  /** Hides output schemas, and sends a result that carries a note as text alone. */
  readonly plainResults?: boolean | undefined;
}

/** A call that has gone to the server. It is counted when it ends, since its result says whether a note can be seen. */
interface Running {
  readonly session: RequestContext;
  readonly judgement: Judgement;
  readonly ran: Runnable;
  readonly sent: ToolCall;
  readonly bytes: number;
}

/** `answer` goes back to the client. `request` goes to the server, and is absent when the client's own line will do. */
export type Decision = { readonly answer: string } | { readonly request?: string };

const OPEN_CALL_BYTES = 128 * 2 ** 20;
/** What is kept of a call besides its arguments, roughly. */
const OVERHEAD_BYTES = 1024;

const hashOf = (call: ToolCall) => digest(`${call.name}${call.arguments}`);
const countUnanswered = ({ session, judgement, sent }: Running) => session.countCall(judgement, { sent, silent: true });

/** Judges `tools/call` requests, and adds notes to their results. */
export class Calls {
  /** By id. One that the server answered with a question waits under its hash, for the client to send it again. */
  readonly #open = new LRUCache<string, Running>({
    maxSize: OPEN_CALL_BYTES,
    sizeCalculation: ({ bytes }) => bytes,
    dispose: (running, _key, reason) => reason !== "delete" && countUnanswered(running),
  });

  constructor(
    private readonly sessions: Sessions,
    private readonly tools: ToolList,
    private readonly lessons: ConfiguredLessons,
    private readonly options: CallOptions,
    private readonly warn: (message: string) => void,
  ) {}

  async start(id: string, { text, params }: Rpc): Promise<Decision> {
    const name = string(params.name);
    if (name === "") return {};
    const caller = callerOf(params);
    const message = new RawObject(text);
    const rawParams = message.child("params");
    const call = { name, arguments: rawParams.get("arguments") ?? "{}" };
    const judged = await this.#judge(call, caller);
    if (!judged) {
      this.warn("The MCP server did not list its tools, so calls go to it unchecked until it does.");
      return {};
    }

    const { session } = judged;
    const judgement = this.lessons.refuseCopy(judged.judgement, call.arguments);
    const { result } = judgement;
    if (result.outcome === "bounced") {
      const counted = session.countCall(judgement, { sent: call }).judgement.result;
      const advice = (counted.outcome === "bounced" ? counted : result).message;
      // A client that asked for a task takes nothing else for a result.
      if ("task" in params) return { answer: errorLine(id, INVALID_PARAMS, advice) };
      const content = [{ type: "text", text: advice }];
      return { answer: resultLine(id, { content, isError: true, resultType: caller.handshake && "complete" }) };
    }
    if ("inputResponses" in params || "requestState" in params) this.#open.delete(hashOf(call));
    this.#open.set(id, {
      session,
      judgement,
      ran: result,
      sent: call,
      bytes: Buffer.byteLength(text) + OVERHEAD_BYTES,
    });
    if (result.outcome === "clean") return {};
    return { request: message.set("params", rawParams.set("arguments", argumentsText(judgement))).toString() };
  }

  /** Counts a call and how it ended. Returns the line for the client, when it differs from the server's. */
  finish(id: string, response: Rpc): string | undefined {
    const running = this.#open.get(id);
    if (!running) return undefined;
    this.#open.delete(id);
    const { session, judgement, ran, sent } = running;
    const { result, error } = response;
    if (result?.resultType === "input_required") {
      this.#open.set(hashOf(sent), running);
      return undefined;
    }

    const plain = this.options.plainResults ?? false;
    const isTask = result !== undefined && ("task" in result || result.resultType === "task") && !("content" in result);
    const unseen = !plain && result?.structuredContent !== undefined;
    const counted = session.countCall(judgement, { sent, silent: isTask, unseen });
    const outcome = {
      failed: isTask ? undefined : !result || result.isError === true,
      text: result ? textsOf(result).join("\n") : string(error?.message),
      arguments: ran.arguments,
    };
    const guidance = session.state.recordOutcome(counted, outcome);
    const lines = isTask ? "" : [notesBefore(outcome, counted.notes), guidance].filter(Boolean).join("\n");
    return annotate(response, { lines, repairs: ran.repairs, plain });
  }

  close(): void {
    for (const running of this.#open.values()) countUnanswered(running);
    this.#open.clear();
  }

  /** A stale list will do to let a call through as it is. To change or refuse one takes a fresh list. */
  async #judge(call: ToolCall, caller: Caller) {
    const known = this.tools.knownWith(call.name);
    const judged = known && (await this.#judgeBy(known, call, caller));
    if (judged && (judged.judgement.result.outcome === "clean" || !this.tools.isStale)) return judged;
    const fresh = await this.tools.fetch(caller.handshake);
    return fresh && this.#judgeBy(fresh, call, caller);
  }

  async #judgeBy(tools: Tool[], call: ToolCall, caller: Caller) {
    const session = await this.sessions.open(tools, caller);
    return { session, judgement: session.toolset.judge(call, { ...session.judgeOptions, wire: true, keepName: true }) };
  }
}
