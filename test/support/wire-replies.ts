/** What a scripted model says, in no particular protocol. */
export interface ScriptedReply {
  text?: string;
  /** `arguments` is the model's raw text. An `id` of null leaves the id out; by default each is unique. `fields` join the call as they are. */
  calls?: { name: string; arguments: string; id?: string | null; fields?: object }[];
  /** Signed thinking, ahead of everything else. */
  thinking?: string;
  /** Thinking with no signature. */
  reasoning?: string;
  cutOff?: boolean;
  /** The finish reason promises calls, whether or not there are any. */
  promisesCalls?: boolean;
  inputTokens?: number;
}

export type Api = "chat" | "messages" | "responses" | "ollama";

/** Every reply reports this usage. */
export const TOKENS = { input: 10, output: 5 };

let serial = 0;
const unique = (prefix) => `${prefix}_scripted${++serial}x`;
const pieces = (text = "") => text.match(/.{1,7}/gsu) ?? [];
const idOf = ({ id }) => (id === null ? undefined : (id ?? unique("call")));

function chat({
  text,
  calls = [],
  thinking,
  reasoning,
  cutOff,
  promisesCalls,
  inputTokens = TOKENS.input,
}: ScriptedReply) {
  const head = { id: unique("chatcmpl"), created: 1, model: "scripted" };
  const usage = {
    prompt_tokens: inputTokens,
    completion_tokens: TOKENS.output,
    total_tokens: TOKENS.input + TOKENS.output,
  };
  const finish_reason = cutOff ? "length" : calls.length > 0 || promisesCalls ? "tool_calls" : "stop";
  const toolCalls = calls.map((call) => ({
    id: idOf(call),
    type: "function",
    function: { name: call.name, arguments: call.arguments },
    ...call.fields,
  }));
  const thought = thinking
    ? { reasoning_details: [{ type: "reasoning.text", text: thinking, signature: "sig" }] }
    : reasoning && { reasoning_content: reasoning };
  const message = {
    role: "assistant",
    content: text ?? null,
    ...thought,
    tool_calls: calls.length ? toolCalls : undefined,
  };
  const deltas = [
    { role: "assistant", content: "", ...thought },
    ...pieces(text).map((content) => ({ content })),
    ...toolCalls.flatMap((call, index) => [
      { tool_calls: [{ index, ...call, function: { name: call.function.name, arguments: "" } }] },
      ...pieces(call.function.arguments).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const chunk = (fields) => ({ ...head, object: "chat.completion.chunk", ...fields });
  return {
    whole: { ...head, object: "chat.completion", choices: [{ index: 0, message, finish_reason }], usage },
    events: [
      ...deltas.map((delta) => chunk({ choices: [{ index: 0, delta, finish_reason: null }] })),
      chunk({ choices: [{ index: 0, delta: {}, finish_reason }] }),
      chunk({ choices: [], usage }),
      "[DONE]",
    ],
  };
}

/** A whole Messages reply cannot hold broken JSON: a server sends the text, or what it had parsed when cut off. */
function inputOf(text, cutOff) {
  try {
    return JSON.parse(text);
  } catch {
    return cutOff ? {} : text;
  }
}

function messages({ text, calls = [], thinking: signed, reasoning, cutOff, promisesCalls }: ScriptedReply) {
  const blocks = [];
  const [thinking, signature] = signed ? [signed, "sig"] : [reasoning, ""];
  if (thinking) {
    blocks.push({
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature },
      ],
      whole: { thinking, signature },
    });
  }
  if (text) {
    const deltas = pieces(text).map((piece) => ({ type: "text_delta", text: piece }));
    blocks.push({ start: { type: "text", text: "" }, deltas, whole: { text } });
  }
  for (const call of calls) {
    blocks.push({
      start: { type: "tool_use", id: idOf(call), name: call.name, input: {}, ...call.fields },
      deltas: pieces(call.arguments).map((partial_json) => ({ type: "input_json_delta", partial_json })),
      whole: { input: inputOf(call.arguments, cutOff) },
    });
  }
  const head = { id: unique("msg"), type: "message", role: "assistant", model: "scripted", stop_sequence: null };
  const stop_reason = cutOff ? "max_tokens" : calls.length > 0 || promisesCalls ? "tool_use" : "end_turn";
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  return {
    whole: { ...head, content: blocks.map(({ start, whole }) => ({ ...start, ...whole })), stop_reason, usage },
    events: [
      {
        type: "message_start",
        message: { ...head, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      ...blocks.flatMap(({ start, deltas }, index) => [
        { type: "content_block_start", index, content_block: start },
        ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
        { type: "content_block_stop", index },
      ]),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens: TOKENS.output } },
      { type: "message_stop" },
    ],
  };
}

function responses({ text, calls = [], thinking, reasoning, cutOff }: ScriptedReply) {
  const items = [];
  if (thinking ?? reasoning) {
    const summary = [{ type: "summary_text", text: thinking ?? reasoning }];
    items.push({
      item: { type: "reasoning", id: unique("rs"), summary, encrypted_content: thinking && "sig" },
      inner: [],
    });
  }
  if (text) {
    const part = { type: "output_text", text, annotations: [] };
    const inner = [
      { type: "response.content_part.added", part: { ...part, text: "" } },
      ...pieces(text).map((delta) => ({ type: "response.output_text.delta", delta, logprobs: [] })),
      { type: "response.output_text.done", text, logprobs: [] },
      { type: "response.content_part.done", part },
    ].map((event) => ({ ...event, content_index: 0 }));
    const item = { type: "message", id: unique("msg"), role: "assistant", status: "completed", content: [part] };
    items.push({ item, empty: { content: [] }, inner });
  }
  for (const call of calls) {
    const inner = [
      ...pieces(call.arguments).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
      { type: "response.function_call_arguments.done", arguments: call.arguments },
    ];
    const item = {
      type: "function_call",
      id: unique("fc"),
      call_id: idOf(call),
      name: call.name,
      arguments: call.arguments,
      status: "completed",
      ...call.fields,
    };
    items.push({ item, empty: { arguments: "" }, inner });
  }
  const whole = {
    id: unique("resp"),
    object: "response",
    created_at: 1,
    model: "scripted",
    status: cutOff ? "incomplete" : "completed",
    incomplete_details: cutOff ? { reason: "max_output_tokens" } : null,
    output: items.map(({ item }) => item),
    usage: { input_tokens: TOKENS.input, output_tokens: TOKENS.output, total_tokens: TOKENS.input + TOKENS.output },
  };
  const events = [
    {
      type: "response.created",
      response: { ...whole, status: "in_progress", incomplete_details: null, output: [], usage: null },
    },
    ...items.flatMap(({ item, empty, inner }, output_index) => [
      { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
      ...inner.map((event) => ({ ...event, output_index, item_id: item.id })),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: `response.${whole.status}`, response: whole },
  ];
  return { whole, events: events.map((event, sequence_number) => ({ ...event, sequence_number })) };
}

/** Ollama parses arguments itself, and sends each call whole. */
function ollama({
  text,
  calls = [],
  thinking,
  reasoning = thinking,
  cutOff,
  inputTokens = TOKENS.input,
}: ScriptedReply) {
  const toolCalls = calls.map((call, index) => ({
    id: idOf(call),
    function: { index, name: call.name, arguments: inputOf(call.arguments, cutOff) },
  }));
  const line = (message, done = false) => ({
    model: "scripted",
    message: { role: "assistant", content: "", ...message },
    done,
  });
  const end = { done_reason: cutOff ? "length" : "stop", prompt_eval_count: inputTokens, eval_count: TOKENS.output };
  const tool_calls = calls.length > 0 ? toolCalls : undefined;
  return {
    whole: { ...line({ content: text ?? "", thinking: reasoning, tool_calls }, true), ...end },
    events: [
      ...pieces(reasoning).map((piece) => line({ thinking: piece })),
      ...pieces(text).map((content) => line({ content })),
      ...toolCalls.map((call) => line({ tool_calls: [call] })),
      { ...line({}, true), ...end },
    ],
  };
}

/** A reply as one API sends it: whole, and as the payloads of a stream. */
export function wireReply(api: Api, reply: ScriptedReply): { whole: object; events: unknown[] } {
  return { chat, messages, responses, ollama }[api](reply);
}

export function eventStream(events): string {
  const data = (event) => (typeof event === "string" ? event : JSON.stringify(event));
  return events
    .map((event) => `${typeof event.type === "string" ? `event: ${event.type}\n` : ""}data: ${data(event)}\n\n`)
    .join("");
}

/** A stream's content type and text. */
export function framed(api: Api, events): [type: string, text: string] {
  return api === "ollama"
    ? ["application/x-ndjson", events.map((event) => `${JSON.stringify(event)}\n`).join("")]
    : ["text/event-stream", eventStream(events)];
}
