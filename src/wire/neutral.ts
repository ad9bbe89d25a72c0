import type { Repair, Tool } from "../repair/types.js";

// A request and a reply in no particular API. Nothing here is ever mutated: an edit makes a copy.

export interface Message {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly parts: readonly Part[];
  /** The host's own message. Absent on a message that toolcoach adds. */
  readonly source?: unknown;
  /** Set when `source` can no longer be sent as it is. */
  readonly edited?: boolean | undefined;
}

export type Part = TextPart | CallPart | ResultPart | OtherPart;

interface Sourced {
  /** The part as its API has it, whose unknown fields must survive. Absent on a part that toolcoach adds. */
  readonly source?: unknown;
  /** The fields that make it a prompt cache's breakpoint, which it keeps if it becomes text. */
  readonly breakpoint?: object | undefined;
}

interface TextPart extends Sourced {
  readonly type: "text";
  readonly text: string;
}

export interface CallPart extends Sourced {
  readonly type: "call";
  readonly id: string;
  readonly name: string;
  /** A string is raw text. Undefined for a call that is no function's. Anything else is a parsed value. */
  readonly arguments: unknown;
  /** A call to a tool with no schema here, or one that a program made: passed on unjudged, unless it was cut off. */
  readonly unchecked?: boolean | undefined;
  /** The host stored its validator's output, which the input schema may well reject: never healed. */
  readonly validated?: boolean | undefined;
  /** The call carries a thinking signature. */
  readonly signed?: boolean | undefined;
  /** On a call for the host: what was repaired in it. */
  readonly repairs?: readonly Repair[] | undefined;
}

export interface ResultPart extends Sourced {
  readonly type: "result";
  readonly id: string;
  readonly name?: string | undefined;
  readonly text: string;
  /** Undefined where the API has no error flag. */
  readonly failed: boolean | undefined;
  /** Lines that go before the tool's output. */
  readonly notes?: string | undefined;
}

/** Thinking, images and whatever else only the host understands. */
interface OtherPart extends Sourced {
  readonly type: "other";
  /** Set, if only to "", when the part is thinking. */
  readonly thinking?: string | undefined;
  readonly signed?: boolean | undefined;
}

export interface ToolChoice {
  readonly mode: "auto" | "none" | "required";
  /** The only tools that may be called, where the host names some. */
  readonly allowed?: readonly string[] | undefined;
  /** At most one call in a reply. */
  readonly single?: boolean | undefined;
}

export interface ModelRequest {
  readonly model: string;
  /** The system prompt comes first, even where the API has a field for it. */
  readonly messages: readonly Message[];
  readonly tools: readonly Tool[];
  /** The names of the tools that have no schema here, such as a provider's own. */
  readonly uncheckedTools: ReadonlySet<string>;
  readonly toolChoice: ToolChoice;
  readonly asksForThinking: boolean;
  readonly maxTokens?: number | undefined;
  /** The request asks for several replies, of which no single one can be asked for again. */
  readonly several?: boolean | undefined;
  /** The server holds the earlier turns: up to the reply `previous`, or in a conversation of its own. */
  readonly serverHistory?: { readonly previous?: string; readonly conversation?: string } | undefined;
  /** The server may keep this request, and take it for the history of a later one. */
  readonly mayBeStored?: boolean | undefined;
  /** The host parses arguments into doubles, so an integer that would be rounded bounces. */
  readonly roundsNumbers?: boolean | undefined;
  /** Hosts of this API drop call ids, so a call's id is `positionalId` of its place in the conversation. */
  readonly positionalIds?: boolean | undefined;
  /** The API has no way to demand a call. */
  readonly cannotForce?: boolean | undefined;
}

/** What goes to the server in place of the host's request. All else stays as the host wrote it. */
export interface Outgoing {
  readonly messages: readonly Message[];
  readonly tools: ToolEdits;
  /** The reply that the server should continue from, when the host knows it by another id. */
  readonly previous?: string | undefined;
  readonly isRetry?: boolean | undefined;
}

/** Tools are known by the host's names for them. */
export interface ToolEdits {
  /** Send no tools and no tool choice. */
  readonly withheld?: boolean | undefined;
  readonly names?: ReadonlyMap<string, string> | undefined;
  /** Text to add to a tool's description. */
  readonly descriptions?: ReadonlyMap<string, string> | undefined;
  /** Offer this tool alone, demand a call to it, and ask the server to hold that call to the schema. */
  readonly forced?: string | undefined;
}

/**
 * Why a reply ended. `stopped` is a filter, a refusal, an abort or a reason that we do not know: the host must hear of
 * it, so the model is not asked again. `unstated` is no reason at all.
 */
export type Finish = "calls" | "stop" | "length" | "stopped" | "unstated";

export interface Reply {
  readonly parts: readonly Part[];
  readonly finish: Finish;
  /** The id under which the server stored the reply, and the one that the host sees. A retried stream has two. */
  readonly stored?: { readonly id: string; readonly shownId: string } | undefined;
}

export interface Usage {
  /** Cached tokens included. */
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** An error from the server, in place of a reply or in the middle of one. */
export interface Failure {
  /** Absent in mid-stream. */
  readonly status?: number | undefined;
  /** Whether the server may have objected to what the request holds. Under "maybe", nothing says that it did. */
  readonly refusal?: "yes" | "maybe" | undefined;
  /** The prompt is longer than the model's context. */
  readonly tooLong?: boolean | undefined;
  /** Present when the server could not parse the model's call, with the model's text if the error holds it. */
  readonly parser?: { readonly text?: string | undefined } | undefined;
}

/** One reply as the host should get it. */
export interface Delivery {
  /** The reply's parts in order, with only the calls that the host gets. Streamed prose has gone already. */
  readonly parts: readonly Part[];
  /** Prose still to show: what was held back, and why a call was not run. */
  readonly text: string;
  /** The finish reason to report in place of the server's. */
  readonly finish: "calls" | "stop" | undefined;
  /** False when the reply can go to the host as it came. */
  readonly changed: boolean;
}
