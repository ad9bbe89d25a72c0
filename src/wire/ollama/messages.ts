import type { Replies } from "../api.js";
import { finishOf } from "../finish.js";
import { type Json, number, parseRecord, record, records, string } from "../json.js";
import type { CallPart, Message, Part } from "../neutral.js";
import { isCall, isResult, positionalId, resultText, textOf } from "../parts.js";

function readParts(message: Json, nextId: () => string): Part[] {
  const { thinking, content, images } = message;
  const parts: Part[] = [{ type: "text", text: string(content) }];
  if (thinking) parts.unshift({ type: "other", thinking: string(thinking), source: { thinking } });
  if (images) parts.push({ type: "other", source: { images } });
  for (const source of records(message.tool_calls)) {
    const { name, arguments: value } = record(source.function);
    parts.push({ type: "call", id: nextId(), name: string(name), arguments: value ?? {}, source });
  }
  return parts;
}

/** Results answer calls by id or by name where they give one, and else in order. */
export function readMessages(messages: readonly Json[]): Message[] {
  let calls = 0;
  let unanswered: CallPart[] = [];
  return messages.map((source): Message => {
    const { role, tool_call_id: id, tool_name: name } = source;
    if (role === "tool") {
      const call =
        unanswered.find((each) => id && record(each.source).id === id) ??
        unanswered.find((each) => !name || each.name === name);
      unanswered = unanswered.filter((each) => each !== call);
      const result = { id: call?.id ?? "", name: string(name) || undefined, text: string(source.content) };
      return { role, parts: [{ type: "result", ...result, failed: undefined, source }], source };
    }
    const parts = readParts(source, () => positionalId(calls++));
    if (role === "assistant") unanswered = parts.filter(isCall);
    return { role: role === "assistant" || role === "system" ? role : "user", parts, source };
  });
}

export function writeCall({ name, arguments: value, source }: CallPart): Json {
  const call = record(source);
  const parsed = typeof value === "string" ? (parseRecord(value) ?? value) : value;
  return { ...call, function: { ...record(call.function), name, arguments: parsed } };
}

export function writeMessage({ role, parts, source }: Message): Json[] {
  if (role === "tool") {
    return parts
      .filter(isResult)
      .map((result) => ({ role, ...record(result.source), tool_name: result.name, content: resultText(result) }));
  }
  const fields = Object.assign({}, ...parts.map((part) => part.type === "other" && part.source));
  const calls = parts.filter(isCall).map(writeCall);
  return [
    { role, ...record(source), ...fields, content: textOf(parts), tool_calls: calls.length > 0 ? calls : undefined },
  ];
}

export function readAnswer({ message, done_reason, prompt_eval_count, eval_count }: Json): Replies {
  return {
    replies: message ? [{ parts: readParts(record(message), () => ""), finish: finishOf(done_reason) }] : [],
    usage: { inputTokens: number(prompt_eval_count), outputTokens: number(eval_count) },
  };
}
