import { parseArgs } from "node:util";
import { wrapFetch } from "../../src/adapters/fetch/index.js";
import { createCoach, memoryStore } from "../../src/index.js";
import { type Call, type ChatRequest, type Completion, chatClient, type Message, messageOf } from "./chat.js";
import { NOTE_CASES, NOTE_TOOLS, type NoteCase, SECOND_STEP } from "./note-cases.js";
import { withTaggedCalls } from "./tags.js";

// What does a model do next when the result of its call carries a note?

const { values: flags } = parseArgs({
  options: { url: { type: "string" }, model: { type: "string" }, mode: { type: "string", default: "native" } },
});
const { url, model } = flags;
if (!url || !model) throw new Error("Give --url and --model, and for a template that takes no tools, --mode tags.");
const key = process.env.LIVE_API_KEY;
const client = chatClient(url, key ? { authorization: `Bearer ${key}` } : {});
const complete = flags.mode === "tags" ? withTaggedCalls(client) : client;

/** The first reply is scripted, with a fault that is repaired. Gives the tool that the real model calls next. */
async function nextTool({ tool, faulty }: NoteCase, prompt: string, result: string, notes: boolean) {
  const call: Call = {
    id: "call_first",
    type: "function",
    function: { name: tool, arguments: JSON.stringify(faulty) },
  };
  const choices = [{ message: { role: "assistant", content: null, tool_calls: [call] }, finish_reason: "tool_calls" }];
  let reply: Completion | undefined;
  const fetch = wrapFetch(createCoach({ store: memoryStore(), notes, rules: false }), {
    retries: 0,
    async fetch(_, init) {
      const request: ChatRequest = JSON.parse(String(init?.body));
      if (request.messages.length > 1) reply = await complete(request);
      return Response.json(reply ?? { choices });
    },
  });
  async function ask(...messages: Message[]): Promise<Message> {
    const body = JSON.stringify({ model, messages, tools: NOTE_TOOLS, seed: 0, temperature: 0, max_tokens: 96 });
    const response = await fetch(`${url}/chat/completions`, { method: "POST", body });
    return messageOf((await response.json()) as Completion);
  }
  const user = { role: "user", content: prompt } as const;
  const repaired = await ask(user);
  if (!repaired.tool_calls) throw new Error(`The scripted call to ${tool} was not repaired.`);
  await ask(user, repaired, { role: "tool", tool_call_id: call.id, content: result });
  if (!reply) throw new Error("The model was not asked.");
  return messageOf(reply).tool_calls?.[0]?.function.name;
}

for (const notes of [false, true]) {
  const counts = { repeated: 0, wentOn: 0, triedAgain: 0 };
  async function measure(each: NoteCase): Promise<void> {
    const { tool, request, success, failure } = each;
    const twoSteps = `${request}, and then ${SECOND_STEP.request}.`;
    const [alone, first, failed] = await Promise.all([
      nextTool(each, `${request}.`, success, notes),
      nextTool(each, twoSteps, success, notes),
      nextTool(each, `${request}.`, failure, notes),
    ]);
    counts.repeated += Number(alone === tool) + Number(first === tool);
    counts.wentOn += Number(first === SECOND_STEP.tool);
    counts.triedAgain += Number(failed === tool);
  }
  await Promise.all(NOTE_CASES.map(measure));
  const { length } = NOTE_CASES;
  console.log(
    `${notes ? "With a note" : "With none"}: repeated ${counts.repeated} of ${2 * length} calls that worked, ` +
      `took ${counts.wentOn} of ${length} second steps, and tried ${counts.triedAgain} of ${length} failed calls again.`,
  );
}
