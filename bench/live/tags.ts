import { z } from "zod";
import { type Call, type ChatRequest, type Complete, type Message, messageOf } from "./chat.js";
import { digest } from "./digest.js";

const taggedCall = z.object({ name: z.string(), arguments: z.unknown() });
const envelope = z.union([z.array(taggedCall), taggedCall]);

/** JSON with a space after each comma and colon, as models saw it in training. */
const spaced = (value: unknown): string => JSON.stringify(value, null, 1).replace(/,\n */g, ", ").replace(/\n */g, "");

/** A retry may show the model its own broken JSON. */
function respaced(json: string): string {
  try {
    return spaced(JSON.parse(json));
  } catch {
    return json;
  }
}

/** Reads `<tool_call>` envelopes as a server's parser does: strict JSON, or no calls at all. */
function parseTagged(text: string): Call[] | undefined {
  const bodies = [...text.matchAll(/<tool_call>(.*?)<\/tool_call>/gs)].map(([, body = ""]) => body);
  if (bodies.length === 0 || bodies.length !== text.split("<tool_call>").length - 1) return undefined;
  try {
    return bodies
      .flatMap((body) => envelope.parse(JSON.parse(body)))
      .map((call, index) => ({
        id: `call_${index}`,
        type: "function",
        function: { name: call.name, arguments: JSON.stringify(call.arguments ?? {}) },
      }));
  } catch {
    return undefined;
  }
}

const instructions = (
  tools: string,
) => `You are an expert in composing functions. Do what the user asks by making one or more function calls.

You have access to the following tools:
<tools>${tools}</tools>

To act, the output MUST follow this format, with NO other text:
<tool_call>[
{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},
... (more tool calls as required)
]</tool_call>`;

function asText({ role, content, tool_calls: calls }: Message): Message {
  if (role === "tool") return { role: "user", content: `<tool_response>${content}</tool_response>` };
  if (!calls?.length) return { role, content: content ?? "" };
  const written = calls.map(
    ({ function: call }) => `{"name": ${spaced(call.name)}, "arguments": ${respaced(call.arguments)}}`,
  );
  return { role, content: `${content ?? ""}<tool_call>[${written.join(", ")}]</tool_call>` };
}

/** Like Ollama, it ignores `tool_choice` and `strict`. */
function asPlainChat({ model, seed, temperature, max_tokens, tools = [], messages }: ChatRequest): ChatRequest {
  const merged: Message[] = [{ role: "system", content: instructions(spaced(tools)) }];
  for (const message of messages.map(asText)) {
    const last = merged.at(-1);
    if (last?.role !== message.role) merged.push(message);
    else merged.splice(-1, 1, { role: last.role, content: `${last.content}\n\n${message.content}` });
  }
  return { model, seed, temperature, max_tokens, messages: merged };
}

/** Native tool calls from a model that was trained on `<tool_call>` tags, with no grammar to hide its faults. */
export function withTaggedCalls(complete: Complete): Complete {
  return async (request) => {
    const completion = await complete(asPlainChat(request));
    const text = messageOf(completion).content ?? "";
    const turn = digest(`${request.seed} ${request.messages.length} ${text}`).slice(0, 12);
    const calls = parseTagged(text)?.map((call) => ({ ...call, id: `${call.id}_${turn}` }));
    if (!calls?.length) return completion;
    const content = text.slice(0, text.indexOf("<tool_call>")).trim() || null;
    const finish_reason = completion.choices[0].finish_reason === "length" ? "length" : "tool_calls";
    return {
      ...completion,
      choices: [{ index: 0, message: { role: "assistant", content, tool_calls: calls }, finish_reason }],
    };
  };
}
