import { writeExact } from "../repair/syntax/exact-json.js";
import type { CallPart, Delivery, Message, Part, ResultPart } from "./neutral.js";

export const isCall = (part: Part): part is CallPart => part.type === "call";
export const isResult = (part: Part): part is ResultPart => part.type === "result";
export const isSigned = (part: Part): boolean => "signed" in part && part.signed === true;
/** An image, or the work of a tool that the server runs. */
export const isServerOutput = (part: Part): boolean => part.type === "other" && part.thinking === undefined;

/** A loop, since `flatMap` takes ten times as long and each request's history is listed often. */
export function partsOf(messages: readonly Pick<Message, "parts">[]): Part[] {
  const all: Part[] = [];
  for (const { parts } of messages) for (const part of parts) all.push(part);
  return all;
}

export const textOf = (parts: readonly Part[]): string =>
  parts.map((part) => (part.type === "text" ? part.text : "")).join("");

/** Stands for the id of a call in an API that has none. It is never sent. */
export const positionalId = (callsBefore: number): string => `#${callsBefore}`;
export const isPositionalId = (id: string): boolean => id.startsWith("#");

export function rawArguments(value: unknown): string {
  return typeof value === "string" ? value : value === undefined ? "" : writeExact(value);
}

export function resultText({ notes, text }: ResultPart): string {
  return notes ? `${notes}\n${text}` : text;
}

/** The same message comes back when `parts` are its own. */
export function withParts(message: Message, parts: readonly Part[]): Message {
  const same = parts.length === message.parts.length && parts.every((part, index) => part === message.parts[index]);
  return same ? message : { ...message, parts, edited: true };
}

/** Extends the last text, since some servers make a message of each part, unless a cached prefix ends with it. */
export function withText(parts: readonly Part[], text: string): readonly Part[] {
  if (text === "") return parts;
  const at = parts.findLastIndex((part) => !isCall(part));
  const last = parts[at];
  return last?.type === "text" && !last.breakpoint
    ? parts.with(at, { ...last, text: last.text + text })
    : parts.toSpliced(at + 1, 0, { type: "text", text });
}

/** The parts of a reply that goes to the host whole. */
export const deliveredParts = ({ parts, text }: Delivery): readonly Part[] => withText(parts, text);

/** Messages in an API's own form. One that was not edited is the host's own object. */
export function writeMessages<M>(messages: readonly Message[], write: (message: Message) => M[]): M[] {
  return messages.flatMap((message) => (message.source && !message.edited ? [message.source as M] : write(message)));
}

export const textMessage = (role: Message["role"], text: string): Message => ({
  role,
  parts: [{ type: "text", text }],
});
