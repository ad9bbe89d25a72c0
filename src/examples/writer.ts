import { render } from "../../prompts/index.js";
import material from "../../prompts/writer.json" with { type: "json" };
import { type Fields, isRecord } from "../../registry/index.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { Tool, Toolset } from "../repair/types.js";
import { misfitOf } from "../teaching/index.js";
import { type Chat, chatWith, type Upstream } from "../wire/client.js";
import type { Journal } from "./journal.js";
import type { Sample } from "./sample.js";
import type { SampleFault } from "./sample-faults.js";

/** Asks once for a sample with valid arguments. `last` is what was wrong with the answer before. */
export type Writer = (tool: Tool, attempt: number, last: SampleFault | undefined) => Promise<Sample | SampleFault>;

/** So that tools do not all begin with the same subjects. */
const SUBJECTS_APART = 11;

/** Left alone, a model writes the same few requests, with values that a learner might choose by chance. */
function subjectsFor(serial: number) {
  const pick = (list: readonly string[]) => list[serial % list.length];
  return { person: pick(material.people), place: pick(material.places), thing: pick(material.things) };
}

function ask({ name, description, inputSchema }: Tool, facts: object): Fields {
  const content = render("writer.ask", { name, description, schema: JSON.stringify(inputSchema), ...facts });
  return { role: "user", content };
}

function messagesFor(tool: Tool, serial: number, last: SampleFault | undefined): Fields[] {
  const { demonstration } = material;
  return [
    { role: "system", content: render("writer.system") },
    ask(demonstration.tool, demonstration.subjects),
    { role: "assistant", content: JSON.stringify(demonstration.answer) },
    ask(tool, { ...subjectsFor(serial), advice: last && render(`writer.advice.${last}`) }),
  ];
}

/** A server that enforces the answer's schema lets a small writer make calls that it could not make alone. */
function samplingFor({ inputSchema }: Tool) {
  const { $schema, $defs, definitions, ...call } = inputSchema as Fields;
  // With the call already written, the request is likelier to state its values.
  const properties = { arguments: call, request: { type: "string" } };
  const schema = { type: "object", properties, required: Object.keys(properties), $defs, definitions };
  const response_format = { type: "json_schema", json_schema: { name: "test_case", schema } };
  return { temperature: 0.7, max_tokens: 512, response_format };
}

function readSample(toolset: Toolset, tool: Tool, reply: string): Sample | SampleFault {
  const text = reply.split("</think>").at(-1) ?? "";
  const answer = parseNatively(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  if (!isRecord(answer) || typeof answer.request !== "string" || answer.request.trim() === "") return "unreadable";
  const { result } = toolset.judge({ name: tool.name, arguments: answer.arguments });
  if (result.outcome === "bounced" || misfitOf(toolset, tool.name, result)) return "invalid";
  return { tool, request: answer.request.trim(), arguments: result.arguments };
}

export function createWriter(upstream: Upstream, toolset: Toolset, journal: Journal): Writer {
  const chats = new Map<Tool, Chat>();
  return async (tool, attempt, last) => {
    const chat = chats.get(tool) ?? chatWith(upstream, { sampling: samplingFor(tool) });
    chats.set(tool, chat);
    const serial = attempt + toolset.tools.indexOf(tool) * SUBJECTS_APART;
    const messages = messagesFor(tool, serial, last);
    const text = await journal.answer([upstream.url, upstream.model, attempt, messages], async () => {
      const reply = await chat(messages);
      return reply === "refused" ? "" : reply.text;
    });
    return readSample(toolset, tool, text);
  };
}
