import { LRUCache } from "lru-cache";
import { isRecord } from "../../registry/index.js";
import { argumentsText, writeExact } from "../repair/syntax/exact-json.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { JudgeOptions, KnownTool, Toolset } from "../repair/types.js";
import { type CallPart, editParts, isCall, isSigned, type Message } from "./messages.js";
import { partsOf } from "./turns.js";

interface Healing {
  readonly tool: KnownTool | undefined;
  readonly name: string;
  readonly text: string;
  readonly healed: Pick<CallPart, "name" | "arguments"> | undefined;
}

/** A valid call this short is checked again faster than it is remembered. */
const SHORT_TEXT = 256;

const memo = new LRUCache<string, Healing>({
  max: 20_000,
  maxSize: 16_000_000,
  sizeCalculation: ({ text }, id) => 1 + id.length + text.length,
});

export function rawArguments({ arguments: value }: Pick<CallPart, "arguments">): string {
  return typeof value === "string" ? value : value === undefined ? "" : writeExact(value);
}

/** The text itself when it is a JSON object, else an empty one: some servers refuse a history that holds anything else. */
export function replayableArguments(text: string): string {
  return isRecord(parseNatively(text)) ? text : "{}";
}

function healed(call: CallPart, toolset: Toolset, options: JudgeOptions): Healing["healed"] {
  const { id, name } = call;
  const text = rawArguments(call);
  const tool = toolset.find(name);
  const known = memo.get(id);
  if (known && known.tool === tool && known.name === name && known.text === text) return known.healed;

  const judgement = toolset.judge({ name, arguments: text }, { ...options, wire: true });
  const { result } = judgement;
  if (result.outcome === "clean" && text.length <= SHORT_TEXT && text.startsWith("{")) return undefined;
  const next =
    result.outcome === "repaired"
      ? { name: result.name, arguments: argumentsText(judgement) }
      : { name, arguments: replayableArguments(text) };
  const healing = { tool, name, text, healed: next.name === name && next.arguments === text ? undefined : next };
  memo.set(id, healing);
  return healing.healed;
}

/** Replaces old malformed calls in one reply, since a model imitates its own. Nothing is counted. */
export function healReply(
  said: readonly Message[],
  toolset: Toolset,
  options: JudgeOptions,
  foreignTools: ReadonlySet<string>,
): readonly Message[] {
  if (options.repair === false || partsOf(said).some(isSigned)) return said;
  return said.map((message) =>
    editParts(message, (part) => {
      if (!isCall(part) || part.foreign || part.validated || foreignTools.has(part.name)) return part;
      const change = healed(part, toolset, options);
      return change ? { ...part, ...change } : part;
    }),
  );
}
