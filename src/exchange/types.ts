import type { KnownAgent } from "../agents/index.js";
import type { Replies, ShowProse } from "../wire/api.js";
import type { Delivery, Failure, ModelRequest, Outgoing } from "../wire/neutral.js";

/** A request, with what the adapter knows of who sent it and where it goes. */
export interface HostRequest extends ModelRequest {
  readonly endpoint: string;
  /** The host's own name for the conversation. */
  readonly conversationId?: string | undefined;
  /** A hash of the caller's credential. */
  readonly caller?: string | undefined;
  readonly agent?: KnownAgent | undefined;
}

/** What the attempts that the host never got have cost. */
export interface OtherAttempts {
  readonly count: number;
  readonly inputTokens: number;
  readonly outputTokens: number;
}

/** What came back for one request to the model. `Result` is what the adapter gives its host. */
export interface Answer<Result = unknown> extends Replies {
  /** The server's error. The replies then hold only what had streamed before it. */
  readonly failure?: Failure | undefined;
  /** Its prose and thinking have gone to the host as they came. */
  readonly streamed: boolean;
  /** Gives the host this answer. With no deliveries, it gives the server's error. */
  deliver(deliveries: readonly Delivery[] | undefined, others: OtherAttempts | undefined): Result;
}

/** Sends one request. A streaming adapter passes each piece of text through `show`. Rejects only when the host has left. */
export type Ask<Result> = (outgoing: Outgoing, show: ShowProse) => Promise<Answer<Result>>;
