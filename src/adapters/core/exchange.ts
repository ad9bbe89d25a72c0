import { neutralise } from "../../../prompts/neutralise.js";
import { messageOf } from "../../coach/edge.js";
import type { Seam, Session } from "../../coach/seam.js";
import { editParts, isCall, isResult, type Message, textOf, withParts } from "../../history/messages.js";
import { WireNames } from "../../history/names.js";
import { inTextProtocol } from "../../history/protocol.js";
import { primer } from "../../text/index.js";
import { Attempts } from "./attempts.js";
import { resume } from "./conversation.js";
import { Reply } from "./reply.js";
import type { ExchangeOptions, Format, ModelRequest } from "./types.js";

const DEFAULT_RETRIES = 2;
const MAX_RETRIES = 10;

/** One request from the host, and the one or more requests to the model that answer it. */
export interface Exchange<M> {
  /** What to send now. It is the request's own array when nothing had to change. */
  messages(): readonly M[];
  /** True in protocol mode: send no tools and no tool choice. */
  readonly withholdsTools: boolean;
  /** When `names.mapped`, pass the names in the tool list and the tool choice through `names.declared`. */
  readonly names: WireNames;
  /** Send this instead of `held.previous`, when it is set. */
  readonly previous: string | undefined;
  /** Starts reading one answer from the model. */
  reply(): Reply;
}

/** Throws on a developer's mistake, so that an adapter can do so before its first request. */
export function retriesOf({ retries = DEFAULT_RETRIES }: ExchangeOptions): number {
  if (Number.isInteger(retries) && retries >= 0 && retries <= MAX_RETRIES) return retries;
  throw new RangeError(`retries must be a whole number from 0 to ${MAX_RETRIES}, not ${retries}.`);
}

/** Joins the last of the leading system messages, because some chat templates refuse a second or a later one. */
function withInstructions(history: readonly Message[], session: Session): readonly Message[] {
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

/** Undefined means that the request and its answer pass through untouched. */
export async function openExchange<M>(
  seam: Seam,
  format: Format<M>,
  request: ModelRequest<M>,
  options: ExchangeOptions = {},
): Promise<Exchange<M> | undefined> {
  const retries = retriesOf(options);
  if (!seam.enabled || request.tools.length === 0) return undefined;
  try {
    const conversation = await resume(seam, format, request);
    const { textCalls } = conversation.session;
    const history = withInstructions(conversation.history, conversation.session);
    const names = new WireNames(
      textCalls.mode === "protocol" ? [] : request.tools.map((tool) => tool.name),
      request.foreignTools,
    );
    const attempts = new Attempts(conversation, request, retries);

    const write = (neutral: readonly Message[]): readonly M[] => {
      const sent =
        textCalls.mode === "protocol"
          ? inTextProtocol(neutral, textCalls.variant)
          : neutral.map((message) => withWireNames(message, names));
      const intact = (message: Message) => message.source !== undefined && !message.edited;
      if (sent.length === request.messages.length && sent.every(intact)) return request.messages;
      return sent.flatMap((message) => (intact(message) ? [message.source as M] : format.write(message)));
    };
    const first = write(history);

    return {
      messages: () => (attempts.hidden.length === 0 ? first : write(attempts.after(history))),
      withholdsTools: textCalls.mode === "protocol",
      names,
      previous: conversation.previous,
      reply: () => new Reply(conversation.session, attempts, names, request),
    };
  } catch (error) {
    seam.warn(`A request was passed on unchanged: ${neutralise(messageOf(error), 200)}`);
    return undefined;
  }
}
