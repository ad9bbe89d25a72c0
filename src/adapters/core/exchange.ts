import { neutralise } from "../../../prompts/neutralise.js";
import type { CoachInternals, RequestContext } from "../../conversation/internals.js";
import { callIdsIn, editParts, isCall, isResult, type Message, textOf, withParts } from "../../history/messages.js";
import { WireNames } from "../../history/names.js";
import { inTextProtocol } from "../../history/protocol.js";
import { messageOf } from "../../runtime.js";
import { primer } from "../../text/index.js";
import { Attempts } from "./attempts.js";
import { keepRecap } from "./recap.js";
import { Reply } from "./reply.js";
import { type Resumed, resume } from "./resume.js";
import type { ExchangeOptions, Format, ModelRequest } from "./types.js";

const DEFAULT_RETRIES = 2;
const MAX_RETRIES = 10;

/** Throws on a developer's mistake, so that an adapter can do so before its first request. */
export function retriesOf({ retries = DEFAULT_RETRIES }: ExchangeOptions): number {
  if (Number.isInteger(retries) && retries >= 0 && retries <= MAX_RETRIES) return retries;
  throw new RangeError(`retries must be a whole number from 0 to ${MAX_RETRIES}, not ${retries}.`);
}

/** Joins the last of the leading system messages, because some chat templates refuse a second or a later one. */
function withInstructions(history: readonly Message[], session: RequestContext): readonly Message[] {
  const firstOther = history.findIndex((message) => message.role !== "system");
  const at = (firstOther === -1 ? history.length : firstOther) - 1;
  const system = history[at];
  const base = system ? textOf(system.parts) : "";
  const { textCalls, toolset } = session;
  const primed =
    textCalls.mode === "protocol" ? `${base}${base === "" ? "" : "\n\n"}${primer(toolset, textCalls.variant)}` : base;
  const text = session.systemPrompt(primed).slice(base.length);
  if (text === "") return history;
  if (!system) return [{ role: "system", parts: [{ type: "text", text }] }, ...history];
  return history.with(at, withParts(system, [...system.parts, { type: "text", text }]));
}

function withWireNames(message: Message, names: WireNames): Message {
  return editParts(message, (part) => {
    if (!(isResult(part) || (isCall(part) && !part.foreign)) || part.name === undefined) return part;
    const name = names.out(part.name);
    return name === part.name ? part : { ...part, name };
  });
}

const isIntact = (message: Message) => message.source !== undefined && !message.edited;

/** One request from the host, and the one or more requests to the model that answer it. */
export class Exchange<M> {
  /** True in protocol mode: send no tools and no tool choice. */
  readonly withholdsTools: boolean;
  /** When `names.mapped`, pass the names in the tool list and the tool choice through `names.declared`. */
  readonly names: WireNames;
  /** Send this instead of `held.previous`, when it is set. */
  readonly previous: string | undefined;
  readonly #format: Format<M>;
  readonly #request: ModelRequest;
  readonly #session: RequestContext;
  readonly #attempts: Attempts;

  constructor(format: Format<M>, request: ModelRequest, resumed: Resumed<M>, retries: number) {
    this.#format = format;
    this.#request = request;
    this.#session = resumed.conversation.session;
    this.#attempts = new Attempts(resumed, request, retries);
    this.withholdsTools = this.#session.textCalls.mode === "protocol";
    this.names = new WireNames(this.withholdsTools ? [] : request.tools.map((tool) => tool.name), request.foreignTools);
    this.previous = resumed.previous;
  }

  /** Starts reading one answer from the model. */
  reply(): Reply {
    return new Reply(this.#session, this.#attempts, this.names, this.#request);
  }

  /** The messages for a further request, given those of the first. */
  further(first: readonly M[]): M[] {
    const { held } = this.#request;
    const { hidden } = this.#attempts;
    if (!held || held.previous !== undefined) return [...first, ...this.write(hidden)];
    // A server that appends to its own conversation needs only the bounces.
    return [
      ...first.filter((message, index) => this.#format.read(message, index, first).role === "system"),
      ...this.write(hidden.slice(-1)),
    ];
  }

  write(messages: readonly Message[]): M[] {
    const { textCalls } = this.#session;
    const sent =
      textCalls.mode === "protocol"
        ? inTextProtocol(messages, textCalls.variant)
        : messages.map((message) => withWireNames(message, this.names));
    const written: M[] = [];
    for (const message of sent) {
      if (isIntact(message)) written.push(message.source as M);
      else for (const each of this.#format.write(message)) written.push(each);
    }
    return written;
  }
}

/** Also leaves a recap for the next request. */
function writeHistory<M>(exchange: Exchange<M>, { conversation, opening, turns, recap, next }: Resumed<M>): M[] {
  const instructed = withInstructions(opening, conversation.session);
  // In one go, as the text protocol needs.
  if (!recap && !next) return exchange.write(instructed.concat(turns.flat()));
  const closedTurns = next?.turns ?? 0;
  const closed = turns.slice(0, closedTurns).flat();
  const sent = (recap?.sent ?? []).concat(exchange.write(closed));
  if (next) keepRecap({ ...next, sent, callIds: (recap?.callIds ?? []).concat(callIdsIn(closed)) });
  return exchange.write(instructed).concat(sent, exchange.write(turns.slice(closedTurns).flat()));
}

export interface Opened<M> {
  readonly exchange: Exchange<M>;
  /** What to send first. It is the host's own array when nothing had to change. */
  readonly messages: readonly M[];
}

/**
 * `messages` has the system prompt first, even where the protocol has a field for it. Undefined means that the request
 * and its answer pass through untouched.
 */
export async function openExchange<M>(
  coach: CoachInternals,
  format: Format<M>,
  request: ModelRequest,
  messages: readonly M[],
  options: ExchangeOptions,
): Promise<Opened<M> | undefined> {
  if (!coach.enabled || request.tools.length === 0) return undefined;
  try {
    const resumed = await resume(coach, format, request, messages);
    const exchange = new Exchange(format, request, resumed, retriesOf(options));
    const sent = writeHistory(exchange, resumed);
    const same = sent.length === messages.length && sent.every((message, index) => message === messages[index]);
    return { exchange, messages: same ? messages : sent };
  } catch (error) {
    coach.warn(`A request was passed on unchanged: ${neutralise(messageOf(error), 200)}`);
    return undefined;
  }
}
