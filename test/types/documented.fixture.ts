// Compiled, never run: the programs that the manual has shown, which must go on compiling.
import OpenAI from "openai";
import {
  type Conversation,
  type ConversationOptions,
  createCoach,
  createRepairer,
  type RepairResult,
  type Tool,
  type ToolCall,
} from "toolcoach";
import { wrapFetch } from "toolcoach/fetch";
import { instrumentCoach } from "toolcoach/otel";
import { redisStore } from "toolcoach/redis";

declare const tools: Tool[];
declare const call: ToolCall & { id: string };
declare const finishReason: string | null;
declare function run(name: string, args: Record<string, unknown>): Promise<string>;
declare function approve(prepared: RepairResult): Promise<boolean>;

createRepairer(tools).repair({ name: call.name, arguments: "{}", finishReason });
createRepairer(tools, {
  toolOptions: {
    read_file: { aliases: { lines: "limit" }, clamp: ["limit"], pairedDefaults: { offset: { limit: 2000 } } },
  },
});

const coach = createCoach({
  store: redisStore("redis://127.0.0.1:6379"),
  failures: [{ pattern: /rate limit/i, guidance: "Work on something else, then try once more." }],
  onEvent(event) {
    if (event.type === "stuck") console.log(`${event.model} cannot call ${event.tool}: try another model`);
  },
});
instrumentCoach(coach)();
new OpenAI({ fetch: wrapFetch(coach) });

const options: ConversationOptions = { model: "qwen3", tools };
const chat: Conversation = await coach.conversation(options);
export const system: string = chat.systemPrompt("You are a coding agent.");
const execute = chat.wrap((name, args) => run(name, args));
export const result: string = await execute(call.name, call.arguments, { id: call.id, finishReason });
const prepared = chat.prepare(call);
export const approved: string =
  prepared.outcome === "bounced" || (await approve(prepared)) ? await execute(prepared) : "Declined.";

const inputSchema = { type: "object", properties: { path: { type: "string" }, lines: { type: "integer" } } };
const plain = await coach.conversation({ model: "qwen3", tools: [{ name: "head", inputSchema }] });
await plain.wrap((name, args) => `${name} read ${args.lines} lines`)("head", '{"path": "a.md", "lines": "20"}');
plain.wrap((_name: "head", args: { path: string; lines: number }, info) => `${info?.id} ${args.lines + 1}`);
