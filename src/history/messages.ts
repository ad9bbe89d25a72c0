/** A conversation in no particular protocol. Nothing here is ever mutated: an edit makes a copy. */
export interface Message {
  readonly role: "system" | "user" | "assistant" | "tool";
  readonly parts: readonly Part[];
  /** The host's own message. Absent on a message that toolcoach adds. */
  readonly source?: unknown;
  /** Set when `source` can no longer be sent as it is. */
  readonly edited?: boolean | undefined;
}

export type Part = TextPart | CallPart | ResultPart | OtherPart;

interface Sourced {
  /** The host's own part, whose unknown fields must survive. Absent on a part that toolcoach adds. */
  readonly source?: unknown;
}

export interface TextPart extends Sourced {
  readonly type: "text";
  readonly text: string;
}

export interface CallPart extends Sourced {
  readonly type: "call";
  readonly id: string;
  readonly name: string;
  /** A string is raw text. Anything else is an already parsed value. */
  readonly arguments: unknown;
  /** A call to a tool with no schema here, or one that a program made: passed on unjudged, unless it was cut off. */
  readonly foreign?: boolean | undefined;
  /** A foreign call that the host already has, so that it cannot be withheld. */
  readonly delivered?: boolean | undefined;
  /** The host stored its validator's output, which the input schema may well reject: never healed. */
  readonly validated?: boolean | undefined;
  /** The call carries a thinking signature. */
  readonly signed?: boolean | undefined;
}

export interface ResultPart extends Sourced {
  readonly type: "result";
  readonly id: string;
  readonly name?: string | undefined;
  readonly text: string;
  /** Undefined where the protocol has no error flag. */
  readonly failed: boolean | undefined;
  /** Lines that go before the output in `source`. Never set on a result that has no source. */
  readonly prefix?: string | undefined;
}

/** Thinking, images and whatever else only the host understands. */
export interface OtherPart extends Sourced {
  readonly type: "other";
  readonly signed?: boolean | undefined;
}

export const isCall = (part: Part): part is CallPart => part.type === "call";
export const isResult = (part: Part): part is ResultPart => part.type === "result";
export const isSigned = (part: Part): boolean => "signed" in part && part.signed === true;

export function textOf(parts: readonly Part[]): string {
  let text = "";
  for (const part of parts) if (part.type === "text") text += part.text;
  return text;
}

export function callIdsIn(messages: readonly Message[]): string[] {
  const ids: string[] = [];
  for (const { parts } of messages) for (const part of parts) if (isCall(part)) ids.push(part.id);
  return ids;
}

export function withParts(message: Message, parts: readonly Part[]): Message {
  return { role: message.role, parts, source: message.source, edited: true };
}

/** Copy-on-write: the same message comes back when `edit` returns every part as it was. */
export function editParts(message: Message, edit: (part: Part) => Part): Message {
  let parts: Part[] | undefined;
  message.parts.forEach((part, index) => {
    const next = edit(part);
    if (next === part) return;
    parts ??= [...message.parts];
    parts[index] = next;
  });
  return parts ? withParts(message, parts) : message;
}

export function resultText(result: ResultPart): string {
  return result.prefix ? `${result.prefix}\n${result.text}` : result.text;
}
