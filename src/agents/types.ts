type Environment = Readonly<Record<string, string | undefined>>;

/** What an agent that checks its own tool calls looks like on the wire. */
export interface Traffic {
  /** Its requests meet every one of these patterns. Together they must not fit a plain SDK client. */
  readonly headers: Readonly<Record<string, RegExp>>;
  readonly systemPrompt?: RegExp;
  /** Headers that name one conversation, the narrowest first. A sub-agent's conversation is its own. */
  readonly conversationHeaders?: readonly string[];
  /** Results that say that the call failed or was rejected. */
  readonly failures: readonly RegExp[];
}

export interface ServedModel {
  readonly id: string;
  readonly contextWindow?: number | undefined;
}

export interface Connection {
  /** The gateway's base URL, which ends in `/v1`. */
  readonly url: string;
  readonly origin: string;
  /** The base URLs of the servers behind it. */
  readonly upstreams: readonly string[];
  /** The value of `TOOLCOACH_API_KEY`. It must stay out of arguments, which other users can read. */
  readonly key: string | undefined;
}

export interface ModelChoice {
  readonly models: readonly ServedModel[];
  /** The model to start with. Undefined when the agent's own arguments name one. */
  readonly model: string | undefined;
  /** What the agent's own arguments name, in the agent's spelling. */
  readonly agentModel: string | undefined;
}

/** What an agent is to use for one run. */
export interface Target extends Connection, ModelChoice {
  readonly env: Environment;
  /** Returns the path of a file that lasts for the run. */
  writeFile(name: string, text: string): string;
}

export interface Launch {
  /** An undefined value leaves the variable as it is. */
  readonly env?: Environment;
  /** They go before the user's own. */
  readonly args?: readonly string[];
}

export interface Agent {
  readonly name: string;
  readonly command: string;
  /** Its own flags that name a model. */
  readonly modelFlags: readonly string[];
  readonly traffic?: Traffic;
  readonly launch: (target: Target) => Launch;
}
