// The parts of the AI SDK's model interface that the middleware reads, the same in its majors 6 and 7. They are
// declared here so that toolcoach needs neither major installed. A test checks them against both.

export type Metadata = Record<string, Record<string, unknown>>;

/** Stands for every kind of part that passes through unread, such as sources. */
interface Unread {
  readonly type: "unread";
}

interface TextPrompt {
  readonly type: "text" | "reasoning";
  readonly text: string;
  readonly providerOptions?: Metadata | undefined;
}

interface CallPrompt {
  readonly type: "tool-call";
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: unknown;
  readonly providerExecuted?: boolean | undefined;
  readonly providerOptions?: Metadata | undefined;
}

export type ToolOutput =
  | { readonly type: "text" | "error-text"; readonly value: string }
  | { readonly type: "json" | "error-json"; readonly value: unknown }
  | { readonly type: "execution-denied"; readonly reason?: string | undefined }
  | { readonly type: "content"; readonly value: readonly { readonly type: string; readonly text?: string }[] };

export interface ResultPrompt {
  readonly type: "tool-result";
  readonly toolCallId: string;
  readonly toolName: string;
  readonly output: ToolOutput;
}

export type PromptPart = TextPrompt | CallPrompt | ResultPrompt | Unread;

export type PromptMessage =
  | { readonly role: "system"; readonly content: string }
  | { readonly role: "user" | "assistant" | "tool"; readonly content: readonly PromptPart[] };

export type ToolDefinition =
  | {
      readonly type: "function";
      readonly name: string;
      readonly description?: string;
      readonly inputSchema: object;
      readonly strict?: boolean;
    }
  | { readonly type: "provider"; readonly name: string };

export interface Params {
  readonly prompt: readonly PromptMessage[];
  readonly tools?: readonly ToolDefinition[] | undefined;
  readonly toolChoice?:
    | { readonly type: "auto" | "none" | "required" }
    | { readonly type: "tool"; readonly toolName: string }
    | undefined;
  readonly maxOutputTokens?: number | undefined;
  /** How hard to think, in major 7. */
  readonly reasoning?: string | undefined;
  readonly providerOptions?: Metadata | undefined;
  readonly abortSignal?: AbortSignal | undefined;
}

interface Described {
  readonly providerMetadata?: Metadata | undefined;
}

export interface TextContent extends Described {
  readonly type: "text" | "reasoning";
  readonly text: string;
}

export interface CallContent extends Described {
  readonly type: "tool-call";
  readonly toolCallId: string;
  readonly toolName: string;
  readonly input: string;
  readonly providerExecuted?: boolean | undefined;
}

/** The result of a tool that the provider ran. */
interface ResultContent extends Described {
  readonly type: "tool-result";
  readonly toolCallId: string;
  readonly toolName: string;
  readonly result: unknown;
  readonly isError?: boolean | undefined;
  readonly preliminary?: boolean | undefined;
}

interface CustomContent extends Described {
  readonly type: "custom" | "file";
}

export type Content = TextContent | CallContent | ResultContent | CustomContent | Unread;

export interface Finish extends Described {
  readonly finishReason: {
    readonly unified: "stop" | "length" | "content-filter" | "tool-calls" | "error" | "interrupted" | "other";
    readonly raw: string | undefined;
  };
  readonly usage: {
    readonly inputTokens?: { readonly total?: number | undefined };
    readonly outputTokens?: { readonly total?: number | undefined };
  };
}

export interface Generated extends Finish {
  readonly content: readonly Content[];
  readonly warnings?: readonly unknown[];
}

export type StreamPart =
  | ({
      readonly type: "text-start" | "text-end" | "reasoning-start" | "reasoning-end";
      readonly id: string;
    } & Described)
  | ({ readonly type: "text-delta" | "reasoning-delta"; readonly id: string; readonly delta: string } & Described)
  | {
      readonly type: "tool-input-start";
      readonly id: string;
      readonly toolName: string;
      readonly providerExecuted?: boolean | undefined;
    }
  | { readonly type: "tool-input-delta"; readonly id: string; readonly delta: string }
  | { readonly type: "tool-input-end"; readonly id: string }
  | { readonly type: "stream-start" }
  | ({ readonly type: "finish" } & Finish)
  | { readonly type: "error"; readonly error: unknown }
  | Exclude<Content, TextContent>;

export interface Streamed {
  readonly stream: ReadableStream<StreamPart>;
}

export interface Model {
  readonly provider: string;
  readonly modelId: string;
  doGenerate(params: Params): PromiseLike<Generated>;
  doStream(params: Params): PromiseLike<Streamed>;
}
