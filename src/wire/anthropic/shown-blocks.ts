import type { EventWriter } from "../events.js";
import type { Json } from "../json.js";

/** The client's message so far. Its blocks are numbered afresh, since a gap makes a client lose a call's input. */
export class ShownBlocks {
  started = false;
  #count = 0;
  /** The last text block stays open, so that prose which was held back can still join it. */
  #openText: number | undefined;

  constructor(readonly out: EventWriter) {}

  start(message: Json): void {
    if (!this.started) this.out.sendNamed({ type: "message_start", message: { ...message, content: [] } });
    this.started = true;
  }

  open(content_block: Json): number {
    this.closeText();
    const index = this.#count++;
    this.out.sendNamed({ type: "content_block_start", index, content_block });
    if (content_block.type === "text") this.#openText = index;
    return index;
  }

  delta(index: number, delta: Json): void {
    this.out.sendNamed({ type: "content_block_delta", index, delta });
  }

  close(index: number): void {
    this.out.sendNamed({ type: "content_block_stop", index });
  }

  whole(content: Json, deltas: readonly Json[]): void {
    const index = this.open(content);
    for (const delta of deltas) this.delta(index, delta);
    if (content.type !== "text") this.close(index);
  }

  addText(text: string): void {
    if (text !== "") this.delta(this.#openText ?? this.open({ type: "text", text: "" }), { type: "text_delta", text });
  }

  closeText(): void {
    if (this.#openText !== undefined) this.close(this.#openText);
    this.#openText = undefined;
  }
}
