import type { EventWriter, ServerEvent } from "../events.js";
import { type Json, records, string } from "../json.js";
import { newItemId } from "./reply.js";

/** The events that would have streamed a whole item. */
export function eventsOf(item: Json): Json[] {
  const done = { type: "response.output_item.done", item };
  const added = (empty: Json) => ({ type: "response.output_item.added", item: { ...item, ...empty } });
  const about = (type: string, fields: Json) => ({ type: `response.${type}`, item_id: item.id, ...fields });
  if (item.type === "function_call") {
    return [
      added({ arguments: "", status: "in_progress" }),
      about("function_call_arguments.delta", { delta: item.arguments }),
      about("function_call_arguments.done", { name: item.name, arguments: item.arguments }),
      done,
    ];
  }
  if (item.type === "custom_tool_call") {
    const { input } = item;
    return [
      added({ input: "" }),
      about("custom_tool_call_input.delta", { delta: input }),
      about("custom_tool_call_input.done", { input }),
      done,
    ];
  }
  if (item.type !== "message") return [added({}), done];
  const content = records(item.content).flatMap((part, content_index) => [
    about("content_part.added", { content_index, part: part.type === "output_text" ? { ...part, text: "" } : part }),
    ...(part.type === "output_text"
      ? [
          about("output_text.delta", { content_index, delta: part.text, logprobs: [] }),
          about("output_text.done", { content_index, text: part.text, logprobs: [] }),
        ]
      : []),
    about("content_part.done", { content_index, part }),
  ]);
  return [added({ content: [], status: "in_progress" }), ...content, done];
}

/** Where an item stands in the client's response. */
export interface Position {
  readonly index: number;
  readonly id: unknown;
}

/** The client's response so far. Clients refuse gaps in its numbering and ids that repeat. */
export class ShownItems {
  readonly output: Json[] = [];
  readonly #ids = new Set<unknown>();
  #sequence = 0;

  constructor(private readonly out: EventWriter) {}

  place(item: Json): Position {
    const id =
      item.id !== undefined && this.#ids.has(item.id) ? newItemId(string(item.id).split("_")[0] ?? "") : item.id;
    this.#ids.add(id);
    return { index: this.output.push(item) - 1, id };
  }

  /** `original` is the event that `payload` is the unchanged content of, if there is one. */
  send(payload: Json, place?: Position, original?: ServerEvent): void {
    const sequence_number = this.#sequence++;
    let placed = payload;
    if (place) {
      const item = payload.item === undefined ? undefined : { ...(payload.item as Json), id: place.id };
      if (item) this.output[place.index] = item;
      const item_id = payload.item_id === undefined ? undefined : place.id;
      if (item || payload.output_index !== place.index || payload.item_id !== item_id) {
        placed = { ...payload, output_index: place.index, item_id, item };
      }
    }
    if (original && placed === payload && payload.sequence_number === sequence_number) this.out.forward(original);
    else this.out.sendNamed({ ...placed, sequence_number });
  }

  sendWhole(item: Json): void {
    const place = this.place(item);
    for (const event of eventsOf(item)) this.send(event, place);
  }
}
