import { once } from "node:events";
import http from "node:http";
import https from "node:https";
import { text } from "node:stream/consumers";

/** The part of OpenAI's Chat Completions format that the evaluation uses. */
export interface Call {
  readonly id: string;
  readonly type: "function";
  readonly function: { readonly name: string; readonly arguments: string };
}

export interface Message {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly content?: string | null;
  readonly tool_calls?: readonly Call[];
  readonly tool_call_id?: string;
}

export interface FunctionTool {
  readonly type: "function";
  readonly function: { readonly name: string; readonly description?: string; readonly parameters: object };
}

export interface ChatRequest {
  readonly model: string;
  readonly messages: readonly Message[];
  readonly tools?: readonly FunctionTool[];
  readonly seed: number;
  readonly temperature: number;
  readonly max_tokens: number;
}

export interface Completion {
  readonly choices: readonly [{ readonly index: 0; readonly message: Message; readonly finish_reason: string }];
  readonly usage: { readonly prompt_tokens: number; readonly completion_tokens: number };
}

export type Complete = (request: ChatRequest) => Promise<Completion>;

export const messageOf = (completion: Completion): Message => completion.choices[0].message;

export class HttpError extends Error {
  constructor(
    url: string,
    readonly status: number,
    readonly body: string,
  ) {
    super(`${url} answered ${status}: ${body.slice(0, 500)}`);
  }

  /** Servers answer so to a call that they cannot parse, or a history that has grown too long. */
  get mayBeModelFault(): boolean {
    return [400, 422, 500].includes(this.status);
  }
}

export function chatClient(baseUrl: string, headers: Record<string, string> = {}): Complete {
  const url = `${baseUrl.replace(/\/$/, "")}/chat/completions`;
  // Not fetch: it gives up after five minutes without headers, which a model on a busy CPU can need.
  const { request: send } = url.startsWith("https:") ? https : http;
  return async (request) => {
    const outgoing = send(url, { method: "POST", headers: { "content-type": "application/json", ...headers } });
    const [response] = (await once(outgoing.end(JSON.stringify(request)), "response")) as [http.IncomingMessage];
    const body = await text(response);
    if (response.statusCode !== 200) throw new HttpError(url, response.statusCode as number, body);
    return JSON.parse(body) as Completion;
  };
}
