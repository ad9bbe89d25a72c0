import { isDeepStrictEqual } from "node:util";
import { render } from "../../prompts/index.js";
import type { Fields } from "../../registry/index.js";
import type { Runnable, Toolset } from "../repair/types.js";
import { extractCalls, type PrimerVariant, primer, writeCall, writeResult } from "../text/index.js";
import type { Chat, ChatReply } from "../wire/client.js";
import type { Task } from "./tasks.js";

/** How tools are offered: in the request's own field, or in one of the primers. */
export type Way = "native" | PrimerVariant;

export type Outcome = "passed" | "passed-as-text" | "refused" | "no-call" | "wrong-call" | "result-ignored";

/** The call and its result, as the adapters would replay them. */
function replay(way: Way, reply: ChatReply, source: Fields | undefined, call: Runnable, text: string): Fields[] {
  const { name } = call;
  if (way !== "native") {
    return [
      { role: "assistant", content: writeCall(call, way) },
      { role: "user", content: writeResult({ name, text }) },
    ];
  }
  const id = source?.id || "probecall";
  const toolCall = { ...source, id, type: "function", function: { name, arguments: JSON.stringify(call.arguments) } };
  return [
    { ...(source ? reply.message : { content: "" }), role: "assistant", tool_calls: [toolCall] },
    { role: "tool", tool_call_id: id, content: text },
  ];
}

/** Sets the model one task. A call that toolcoach can repair counts, as it would in use. */
export async function roundTrip(chat: Chat, toolset: Toolset, way: Way, task: Task): Promise<Outcome> {
  const variant = way === "native" ? undefined : way;
  const tools = variant ? undefined : toolset.tools;
  const system = render("probe.system") + (variant ? `\n\n${primer(toolset, variant)}` : "");
  const opening = [
    { role: "system", content: system },
    { role: "user", content: render(`probe.${task.name}.question`, task.arguments) },
  ];
  const reply = await chat(opening, tools);
  if (reply === "refused") return reply;

  const calls =
    reply.calls.length > 0 ? reply.calls : extractCalls(toolset, reply.text, reply.finishReason, { variant }).calls;
  if (calls.length === 0) return "no-call";
  const results = calls.map((call) => toolset.judge(call).result);
  const at = results.findIndex(
    (call) =>
      call.outcome !== "bounced" && call.name === task.tool && isDeepStrictEqual(call.arguments, task.arguments),
  );
  if (at === -1) return "wrong-call";

  const source = reply.calls[at]?.source;
  const result = render(`probe.${task.name}.result`, task);
  const answer = await chat([...opening, ...replay(way, reply, source, results[at] as Runnable, result)], tools);
  if (answer === "refused") return answer;
  if (!answer.text.includes(task.fact)) return "result-ignored";
  return variant || source ? "passed" : "passed-as-text";
}
