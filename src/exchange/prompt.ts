import { charactersIn, type ExampleTurns, type Teaching, withLessons } from "../teaching/index.js";
import { primer } from "../text/index.js";
import type { Message, Outgoing } from "../wire/neutral.js";
import { textMessage, textOf, withParts, withText } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";
import { annotated, countOutcomes, pastCallsIn, withObjectArguments } from "./history.js";
import { kimiId } from "./ids.js";
import { answeringStored } from "./stored-history.js";
import { inTextProtocol } from "./text-protocol.js";
import { WireNames } from "./wire-names.js";

/** One way to put the request. Each field is something that a server may refuse. */
export interface Variant {
  /** Worked examples go in as turns, and not as text. */
  readonly turns: boolean;
  /** Arguments that the host rejected as no JSON stay as they were written. */
  readonly brokenJson: boolean;
  /** The one tool that the model must call. */
  readonly forced?: string | undefined;
}

const NO_LESSONS: Teaching = { system: "", examples: [], descriptions: new Map() };

function turnsOf({ request, tool, arguments: args, result, closing }: ExampleTurns, id: string): Message[] {
  return [
    textMessage("user", request),
    { role: "assistant", parts: [{ type: "call", id, name: tool, arguments: args }] },
    { role: "tool", parts: [{ type: "result", id, name: tool, text: result, failed: false }] },
    textMessage("assistant", closing),
  ];
}

function demonstration({ examples, noCall }: Teaching, model: string): Message[] {
  const calls = examples.flatMap((example, index) =>
    turnsOf(example, kimiId(model, example.tool, 900 + index) ?? `example${String(index).padStart(2, "0")}`),
  );
  return noCall ? [...calls, textMessage("user", noCall.request), textMessage("assistant", noCall.answer)] : calls;
}

/** Text joins the last of the leading system messages, because some chat templates refuse a second or a later one. */
function withTeaching(history: readonly Message[], text: string, turns: readonly Message[]): Message[] {
  const firstOther = history.findIndex(({ role }) => role !== "system");
  const leading = history.slice(0, firstOther === -1 ? undefined : firstOther);
  const rest = [...turns, ...history.slice(leading.length)];
  if (text === "") return [...leading, ...rest];
  const system = leading.pop() ?? { role: "system", parts: [] };
  const base = textOf(system.parts);
  return [...leading, withParts(system, withText(system.parts, withLessons(base, text).slice(base.length))), ...rest];
}

/** What goes to the server: the lessons, then the host's messages, then this request's failed attempts. */
export class Prompt {
  readonly names: WireNames;
  /** The variant to try first. */
  readonly best: Variant;
  /** It holds a lesson, a note or a healed call. */
  readonly teaches: boolean;

  private constructor(
    private readonly conversation: Conversation,
    private readonly history: readonly Message[],
  ) {
    const { request, context, isUntaught } = conversation;
    const offered = context.textCalls.mode === "protocol" ? [] : request.tools.map(({ name }) => name);
    this.names = new WireNames(offered, request.uncheckedTools);
    const lessons = this.#lessons(!request.mayBeStored);
    const turns = lessons.examples.length > 0;
    this.teaches = charactersIn(lessons) > 0 || history.some(({ edited }) => edited);
    const brokenJson = history.some(({ parts }) => parts.some((part) => withObjectArguments(part) !== part));
    this.best = { turns, brokenJson: brokenJson && !isUntaught };
  }

  static async of(conversation: Conversation): Promise<Prompt> {
    const { request, isUntaught, stored } = conversation;
    const past = pastCallsIn(request);
    const history = isUntaught ? request.messages : annotated(conversation, past, await conversation.notes());
    countOutcomes(conversation, past);
    return new Prompt(conversation, stored ? answeringStored(history, stored) : history);
  }

  /** `attempts` are the turns that only a retry has. */
  outgoing({ turns, brokenJson, forced }: Variant, attempts: readonly Message[] = []): Outgoing {
    const { request, context, stored } = this.conversation;
    const { textCalls, toolset } = context;
    const previous = request.serverHistory?.previous;
    const variant = textCalls.mode === "protocol" ? textCalls.variant : undefined;
    const lessons = this.#lessons(turns);
    const text = [variant && primer(toolset, variant), lessons.system].filter(Boolean).join("\n\n");
    const history =
      brokenJson === this.best.brokenJson
        ? this.history
        : this.history.map((message) => withParts(message, message.parts.map(withObjectArguments)));
    const messages = withAttempts(withTeaching(history, text, demonstration(lessons, request.model)), attempts);
    return {
      messages: variant ? inTextProtocol(messages, variant) : messages.map((message) => this.names.inMessage(message)),
      tools: { withheld: Boolean(variant), names: this.names.outward, descriptions: lessons.descriptions, forced },
      previous: previous && previous !== stored?.id ? stored?.id : undefined,
      isRetry: attempts.length > 0,
    };
  }

  #lessons(turns: boolean): Teaching {
    const { context, isUntaught } = this.conversation;
    return isUntaught ? NO_LESSONS : context.lessons({ turns, descriptions: context.textCalls.mode !== "protocol" });
  }
}

/** A request that ends in a prefill got the rest of that same turn as its first attempt. */
function withAttempts(messages: readonly Message[], [first, ...rest]: readonly Message[]): readonly Message[] {
  const last = messages.at(-1);
  if (!first) return messages;
  if (last?.role !== "assistant") return [...messages, first, ...rest];
  return [...messages.slice(0, -1), { role: "assistant", parts: [...last.parts, ...first.parts] }, ...rest];
}
