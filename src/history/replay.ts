import type { Entry, TurnRecord } from "./ledger.js";
import {
  editParts,
  isCall,
  isResult,
  isSigned,
  type Message,
  type Part,
  type ResultPart,
  withParts,
} from "./messages.js";
import { partsOf, type Turn } from "./turns.js";

/** The recorded reply. Unless it is signed, a call that the host has keeps the host's form: a person may have edited it. */
function restore(said: readonly Message[], recorded: readonly Part[]): Message {
  const hostCalls = new Map(partsOf(said).flatMap((part) => (isCall(part) ? [[part.id, part] as const] : [])));
  const parts = recorded.some(isSigned)
    ? recorded
    : recorded.map((part) => (isCall(part) && hostCalls.get(part.id)) || part);
  return said.length === 1 && said[0] ? withParts(said[0], parts) : { role: "assistant", parts };
}

/** Results go in the order of their calls, and ahead of anything else in their message, as strict servers demand. */
function addBounces(answers: readonly Message[], bounces: readonly ResultPart[], reply: readonly Part[]): Message[] {
  const places = new Map(reply.flatMap((part, index) => (isCall(part) ? [[part.id, index] as const] : [])));
  const placeOf = (part: Part) => (isResult(part) ? (places.get(part.id) ?? reply.length) : reply.length + 1);
  const firstOther = answers.findIndex((message) => !message.parts.some(isResult));
  const holders = firstOther === -1 ? answers : answers.slice(0, firstOther);
  const parts = [...partsOf(holders), ...bounces].sort((a, b) => placeOf(a) - placeOf(b));
  const last = holders.at(-1);
  return [last ? withParts(last, parts) : { role: "tool", parts }, ...answers.slice(holders.length)];
}

function addPrefixes(answers: readonly Message[], { record, guidance = [] }: Entry): readonly Message[] {
  const noted = record?.calls.filter((call) => call.notes !== "") ?? [];
  if (noted.length === 0 && guidance.length === 0) return answers;
  const prefixes = new Map(noted.map((call) => [call.id, call.notes]));
  for (const [id, line] of guidance) prefixes.set(id, prefixes.has(id) ? `${prefixes.get(id)}\n${line}` : line);
  return answers.map((message) =>
    editParts(message, (part) =>
      isResult(part) && prefixes.has(part.id) ? { ...part, prefix: prefixes.get(part.id) } : part,
    ),
  );
}

/** A turn as the model saw it, or should see it: with its earlier attempts, its bounced calls and its notes. */
export function replayTurn(turn: Turn, entry: Entry): readonly Message[] {
  const { attempts = [], parts, bounces }: Partial<TurnRecord> = entry.record ?? {};
  const noted = addPrefixes(turn.answers, entry);
  const answers = bounces ? addBounces(noted, bounces, parts ?? []) : noted;
  return [...attempts, ...(parts?.length ? [restore(turn.said, parts)] : turn.said), ...answers];
}
