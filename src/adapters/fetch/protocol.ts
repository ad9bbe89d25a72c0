import { isRecord } from "../../../registry/index.js";
import { mayLoseDigits, writeExact } from "../../repair/syntax/exact-json.js";
import type { Tool } from "../../repair/types.js";
import type { Exchange, Format, ModelRequest, ShownCall } from "../core/index.js";
import type { EventWriter, ServerEvent } from "./events.js";
import { type Json, string } from "./json.js";

/** One HTTP API, as a translation to and from the adapter core. */
export interface Protocol {
  readonly format: Format<Json>;
  /** The tools that have a schema, and the names of the others. */
  tools(body: Json): { readonly known: Tool[]; readonly foreign: ReadonlySet<string> };
  /** Undefined for a request that cannot be translated. */
  read(body: Json): Reading | undefined;
  /** The body with other messages in it. */
  withMessages(body: Json, messages: readonly Json[]): Json;
  /** The body as a continuation of another reply, where the server can hold history. */
  withPrevious?(body: Json, previous: string): Json;
  /** Reads a whole answer. Gives the answer itself when nothing changes, and undefined when a retry is due. */
  whole(answer: Json, context: ReplyContext): Promise<Json | undefined>;
  stream(out: EventWriter, context: ReplyContext): StreamTranslator;
  /** An error as this API's clients expect one in a stream. */
  errorEvent(error: Json): { readonly name: string | undefined; readonly data: Json };
}

export interface Reading extends Pick<ModelRequest, "proseOnly" | "held" | "id"> {
  readonly messages: readonly Json[];
  /** The request asks for several answers, of which no single one can be asked for again. */
  readonly several?: boolean;
}

export interface ReplyContext {
  readonly exchange: Exchange<Json>;
  /** The fields that tell the application about a call's repairs. */
  marker(call: ShownCall): Json;
}

/** Lives as long as the client's stream, which may span several attempts. */
export interface StreamTranslator {
  /** Returns "over" after an attempt's last event, and "failed" after the server's own error event. */
  event(event: ServerEvent): "over" | "failed" | undefined;
  /** Whether the attempt is whole although its last event never came. */
  readonly finished: boolean;
  /** Sends what was held back. Returns true when the events of another attempt must follow. */
  conclude(): Promise<boolean>;
}

/** The schema of a function that declares none. */
const ANY_ARGUMENTS = Object.freeze({ type: "object" });

/** A call from code that the model wrote. Its result goes to that code, which can read neither a note nor a bounce. */
export function isProgrammatic({ caller }: Json): boolean {
  return isRecord(caller) && caller.type !== "direct";
}

/** The request's own tools, and those that joined later in its history. The latest definition of a name holds. */
export function withAdded(tools: Json[], added: readonly Json[]): Json[] {
  const latest = new Map(added.map((tool) => [tool.name, tool]));
  return [...tools.filter((tool) => !latest.has(tool.name)), ...latest.values()];
}

const plainSchemas = new WeakMap<Json, Json>();

/** A validator needs a schema's bounds as doubles. The same schema gives the same object, as a recap requires. */
function withPlainNumbers(schema: Json): Json {
  if (!mayLoseDigits(schema)) return schema;
  const plain = plainSchemas.get(schema) ?? JSON.parse(writeExact(schema));
  plainSchemas.set(schema, plain);
  return plain;
}

export function functionTool({ name, description }: Json, schema: unknown): Tool {
  return {
    name: string(name),
    description: string(description),
    inputSchema: isRecord(schema) ? withPlainNumbers(schema) : ANY_ARGUMENTS,
  };
}
