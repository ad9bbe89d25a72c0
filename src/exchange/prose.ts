import { createExtractor, type ExtractOptions, type Extractor, type TextCall } from "../text/index.js";
import type { Message } from "../wire/neutral.js";
import { partsOf } from "../wire/parts.js";
import type { Conversation } from "./conversation.js";

/** What has been said to the model, by any of these roles. */
export const textsFrom = (messages: readonly Message[], ...roles: Message["role"][]): string[] =>
  partsOf(messages.filter(({ role }) => roles.includes(role)))
    .filter((part) => "text" in part)
    .map(({ text }) => text);

export function extractOptionsOf({ context: { textCalls }, request }: Conversation): ExtractOptions {
  const variant = textCalls.mode === "protocol" ? textCalls.variant : undefined;
  return { variant, quoted: textsFrom(request.messages, "user", "tool") };
}

/** The text of one reply, divided. */
export interface ReplyText {
  /** Prose that has not streamed to the host. */
  readonly held: string;
  /** The end of the reply, from its first call on. */
  readonly envelope: string;
  readonly calls: readonly TextCall[];
  readonly unreadable: number;
}

/** Follows the text of one reply, and holds back what may be a call. */
export class Prose {
  readonly #extractor: Extractor | undefined;
  #held = "";

  constructor(conversation: Conversation) {
    const { context, request } = conversation;
    const extracts = context.textCalls.mode !== "off" && request.toolChoice.mode !== "none";
    this.#extractor = extracts ? createExtractor(context.toolset, extractOptionsOf(conversation)) : undefined;
  }

  /** Gives the prose that is safe to show now. */
  push(delta: string): string {
    return this.#extractor?.push(delta) ?? delta;
  }

  /** Takes text of which none can be shown yet. */
  hold(delta: string): void {
    this.#held += this.push(delta);
  }

  end(finishReason: string | undefined): ReplyText {
    const { prose = "", text = "", calls = [], unreadable = 0 } = this.#extractor?.end(finishReason) ?? {};
    return { held: this.#held + prose, envelope: text, calls, unreadable };
  }
}

/** The prose that has streamed to the host, from all attempts at one turn. */
export class ShownProse {
  text = "";
  #attempt: number | undefined;

  /** Sets one attempt's prose apart from another's, and from our own, which has no attempt. */
  add(prose: string, attempt?: number): string {
    if (prose === "") return "";
    const shown = this.text !== "" && attempt !== this.#attempt ? `\n\n${prose}` : prose;
    this.#attempt = attempt;
    this.text += shown;
    return shown;
  }
}
