import type { ServerEvent } from "../events.js";
import { type Json, record, records, string } from "../json.js";
import type { Position, ShownItems } from "./shown-items.js";

/**
 * A message item on its way to the client. It opens with its first prose, so that one which held only a call never
 * shows. Its closing events repeat the text, so they wait until no more can be released.
 */
export class OpenMessage {
  readonly #opening: Json[] = [];
  readonly #closing: Json[] = [];
  readonly #texts = new Map<unknown, string>();
  #lastPart: unknown = 0;
  #position: Position | undefined;

  isClosed = false;

  constructor(
    private readonly shown: ShownItems,
    private readonly item: Json,
    private readonly beforeOpening: (message: OpenMessage) => void,
  ) {}

  hasStreamed(part: number): boolean {
    return this.#texts.has(part);
  }

  /** A text delta, of which `prose` may be shown now. */
  text(payload: Json, prose: string, original?: ServerEvent): void {
    this.#lastPart = payload.content_index ?? 0;
    this.#texts.set(this.#lastPart, (this.#texts.get(this.#lastPart) ?? "") + prose);
    if (prose === "") return;
    if (prose === payload.delta) this.shown.send(payload, this.#open(), original);
    else this.shown.send({ ...payload, delta: prose }, this.#open());
  }

  append(prose: string, content_index = this.#lastPart): void {
    this.text({ type: "response.output_text.delta", item_id: this.item.id, content_index, logprobs: [] }, prose);
  }

  event(payload: Json): void {
    const type = string(payload.type);
    if (type.endsWith(".done")) this.#closing.push(payload);
    else if (!this.#position && /(?:item|part)\.added$/.test(type)) this.#opening.push(payload);
    else this.shown.send(payload, this.#open());
  }

  close(): void {
    if (this.isClosed) return;
    this.isClosed = true;
    const refuses = this.#closing.some(({ item }) =>
      records(record(item).content).some((part) => part.type !== "output_text"),
    );
    if (!this.#position && !refuses) return;
    const withText = (part: Json, index: unknown) =>
      part.type === "output_text" ? { ...part, text: this.#texts.get(index) ?? "" } : part;
    for (const payload of this.#closing) {
      const { text, part, item, content_index: index = 0 } = payload;
      const content = records(record(item).content).map(withText);
      this.shown.send(
        {
          ...payload,
          text: text === undefined ? undefined : (this.#texts.get(index) ?? ""),
          part: part && withText(record(part), index),
          item: item && { ...record(item), content },
        },
        this.#open(),
      );
    }
  }

  #open(): Position {
    if (!this.#position) this.beforeOpening(this);
    this.#position ??= this.shown.place(this.item);
    for (const payload of this.#opening.splice(0)) this.shown.send(payload, this.#position);
    return this.#position;
  }
}
