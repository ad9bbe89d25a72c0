import { neutralise } from "../../prompts/neutralise.js";
import type { Fields } from "../../registry/index.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { Tool, ToolCall } from "../repair/types.js";
import { readReplyParts } from "./chat/messages.js";
import { errorIn, failureOf } from "./failure.js";
import { record, records, string } from "./json.js";
import { isCall, textOf } from "./parts.js";

export interface Upstream {
  /** The base URL of a Chat Completions API, with no slash at its end. */
  readonly url: URL;
  readonly model: string;
  readonly apiKey: string | undefined;
  readonly timeoutSeconds: number;
  /** Set for a second model, which has flags and a key of its own. */
  readonly role?: "writer" | undefined;
}

export interface ChatReply {
  /** As the server sent it, for replay with whatever reasoning or signature it holds. */
  readonly message: Fields;
  readonly text: string;
  readonly calls: readonly (ToolCall & { readonly source: Fields })[];
  readonly finishReason: string;
}

/** "refused" is the server saying that it takes no tools. Every other failure throws: it says nothing of the model. */
export type Chat = (messages: readonly Fields[], tools?: readonly Tool[]) => Promise<ChatReply | "refused">;

/** A repeatable answer of bounded length, where the server allows that. */
const SAMPLING = { temperature: 0, max_tokens: 1024 };
const ABOUT_SAMPLING = /temperature|max_tokens/;
const ABOUT_FORMAT = /response.?format|schema|grammar/i;
const ABOUT_TOOLS = /\btools?(?:\b|_)|function.?call/i;
const REFUSAL_STATUSES = new Set([400, 404, 422, 500, 501]);

function readReply(body: string): ChatReply | undefined {
  const [choice] = records(record(parseNatively(body)).choices);
  if (!choice?.message) return undefined;
  const message = record(choice.message);
  const parts = readReplyParts(message);
  const finishReason = string(choice.finish_reason);
  const calls = parts
    .filter(isCall)
    .map((call) => ({ name: call.name, arguments: call.arguments, finishReason, source: record(call.source) }));
  return { message, text: textOf(parts), calls, finishReason };
}

/** A server that could not parse the model's call has still said something of the model. */
function unparsedReply(status: number, body: string): ChatReply | undefined {
  const { parser } = failureOf(errorIn(record(parseNatively(body))), status);
  return parser && { message: { role: "assistant", content: "" }, text: "", calls: [], finishReason: "" };
}

function hintFor(status: number, role: Upstream["role"]): string {
  const [flag, key] = role ? ["--writer-", "TOOLCOACH_WRITER_API_KEY"] : ["--", "TOOLCOACH_API_KEY"];
  if (status === 401 || status === 403) return ` Set ${key} to a key that it accepts.`;
  if (status === 404)
    return ` Check ${flag}model, and that ${flag}upstream is the API's base URL, which often ends in /v1.`;
  return status >= 300 && status < 400 ? ` Redirects are not followed: give the final URL as ${flag}upstream.` : "";
}

export interface ChatOptions {
  readonly fetch?: typeof fetch | undefined;
  /** Fields for each request, in place of the default ones. */
  readonly sampling?: object | undefined;
}

export function chatWith(upstream: Upstream, options: ChatOptions = {}): Chat {
  const { url: base, model, apiKey, timeoutSeconds, role } = upstream;
  const url = new URL(base);
  url.pathname += "/chat/completions";
  const secrets = [apiKey, ...url.searchParams.values()].filter((secret): secret is string => Boolean(secret));
  // Servers and header errors quote the key that they reject.
  const quote = (text: string) =>
    neutralise(
      secrets.reduce((rest, key) => rest.replaceAll(key, "***"), text),
      300,
    );
  let sampling: object | undefined = options.sampling ?? SAMPLING;

  async function post(request: object): Promise<{ status: number; body: string }> {
    const signal = AbortSignal.timeout(timeoutSeconds * 1000);
    const headers = { "content-type": "application/json", ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
    try {
      const body = JSON.stringify(request);
      const response = await (options.fetch ?? fetch)(url, {
        method: "POST",
        headers,
        body,
        signal,
        redirect: "manual",
      });
      return { status: response.status, body: await response.text() };
    } catch (error) {
      if (signal.aborted) throw new Error(`${url.origin} did not answer in ${timeoutSeconds} s. Raise --timeout.`);
      const { message, cause } = error as Error;
      throw new Error(`Cannot reach ${url.origin}: ${quote((cause instanceof Error && cause.message) || message)}`);
    }
  }

  const chat: Chat = async (messages, tools) => {
    const functions = tools?.map(({ name, description, inputSchema: parameters }) => ({
      type: "function",
      function: { name, description, parameters },
    }));
    const { status, body } = await post({ model, messages, tools: functions, ...sampling });
    const reply = status < 300 ? readReply(body) : unparsedReply(status, body);
    // A reasoning model may refuse these settings, or think until the tokens are gone.
    const onlyThought =
      reply?.finishReason === "length" && reply.calls.length === 0 && /^\s*(?:$|<think>)/.test(reply.text);
    const refusesFormat =
      sampling && "response_format" in sampling && REFUSAL_STATUSES.has(status) && ABOUT_FORMAT.test(body);
    if (sampling && (onlyThought || refusesFormat || (status === 400 && ABOUT_SAMPLING.test(body)))) {
      sampling = undefined;
      return chat(messages, tools);
    }
    if (reply) return reply;
    if (status < 300) throw new Error(`${url.origin} did not answer with a chat completion: ${quote(body)}`);
    if (tools && REFUSAL_STATUSES.has(status) && ABOUT_TOOLS.test(body)) return "refused";
    throw new Error(`${url.origin} answered with status ${status}.${hintFor(status, role)} It said: ${quote(body)}`);
  };
  return chat;
}
