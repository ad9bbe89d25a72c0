import type { CallPart, Message } from "../../history/messages.js";
import type { Repair, Tool } from "../../repair/types.js";

/** How one protocol's messages map to neutral ones. */
export interface Format<M> {
  /** Keeps the replay state of different protocols apart, since it holds parts in their own form. */
  readonly name: string;
  /** Sets `source` on the message and on each part. */
  read(message: M, index: number, all: readonly M[]): Message;
  /** Called only for a message that was edited or added. A part with no `source` must be made up. */
  write(message: Message): M[];
}

/** All of a request but its messages. */
export interface ModelRequest {
  readonly model: string;
  readonly endpoint?: string | undefined;
  /** The host's conversation id, if it has one. */
  readonly id?: string | undefined;
  readonly tools: readonly Tool[];
  /** The names of the tools that have no schema here, such as a provider's own. Their calls are foreign. */
  readonly foreignTools: ReadonlySet<string>;
  /** True when the host sees the prose of every attempt. Otherwise it is given only the last attempt. */
  readonly streaming: boolean;
  /** The host asked for no tool calls, so text is never taken for one. */
  readonly proseOnly?: boolean | undefined;
  /** The host parses arguments into doubles, so an integer that would be rounded bounces. */
  readonly roundsNumbers?: boolean | undefined;
  /** No message or schema is ever changed, and one that the next request repeats may come as the same object. */
  readonly reusesMessages?: boolean | undefined;
  /** The server holds the earlier turns: up to the reply `previous`, or else in the conversation `id`. */
  readonly held?: { readonly previous?: string | undefined } | undefined;
}

export interface ExchangeOptions {
  /** Further requests that one turn may make when every call in a reply bounced. Default 2; 0 makes none. */
  readonly retries?: number | undefined;
}

export interface ReplyEnding {
  /** The reply stopped at a token limit or a filter. */
  readonly cutOff: boolean;
  /** What stopped it was a filter or a failure, which the host must hear of: the model is not asked again. */
  readonly refused: boolean;
  /** The id by which the host may continue from this reply, on a server that holds history. */
  readonly handle?: string | undefined;
  /** The server's own id for this reply, when it is not `handle`. */
  readonly heldAs?: string | undefined;
}

/** A call for the host to run. */
export interface ShownCall {
  readonly id: string;
  readonly name: string;
  /** JSON text. */
  readonly arguments: string;
  readonly repairs: readonly Repair[];
  /** What the adapter gave to `Reply.add`. Absent for a call that was written as text. */
  readonly sent: CallPart | undefined;
  /** False when `sent` can go to the host as it is. */
  readonly changed: boolean;
}

export interface Verdict {
  /** Every call bounced: send `Exchange.further`, and read the answer with a new reply. */
  readonly retry: boolean;
  /** Prose still to show: what was held back and, when no retry is left, why the calls did not run. */
  readonly text: string;
  readonly calls: readonly ShownCall[];
  /** The finish reason to report instead of the server's. */
  readonly finish: "calls" | "stop" | undefined;
  /** False when the whole reply can go to the host as it came. */
  readonly changed: boolean;
}
