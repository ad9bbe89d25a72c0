import type * as Sdk from "@ai-sdk/provider";

// Major 7's types. No public type names them, so users need no SDK installed. A test holds major 6 to them.

export type Model = Sdk.LanguageModelV4;
export type Params = Sdk.LanguageModelV4CallOptions;
export type ToolDefinition = NonNullable<Params["tools"]>[number];
export type Metadata = Sdk.SharedV4ProviderMetadata;

export type PromptMessage = Sdk.LanguageModelV4Message;
export type PromptPart = Exclude<PromptMessage["content"], string>[number];
export type ResultPrompt = Sdk.LanguageModelV4ToolResultPart;
export type ToolOutput = Sdk.LanguageModelV4ToolResultOutput;

export type Generated = Sdk.LanguageModelV4GenerateResult;
export type Finish = Pick<Generated, "finishReason" | "usage" | "providerMetadata">;
export type Content = Sdk.LanguageModelV4Content;
export type CallContent = Sdk.LanguageModelV4ToolCall;

export type Streamed = Sdk.LanguageModelV4StreamResult;
export type StreamPart = Sdk.LanguageModelV4StreamPart;
