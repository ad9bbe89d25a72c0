import type { ShowProse } from "../../wire/api.js";
import { isHostCall } from "./reply.js";
import type { Content, Finish, Metadata, StreamPart } from "./sdk-types.js";

interface Block {
  readonly type: "text" | "reasoning";
  text: string;
  providerMetadata?: Metadata | undefined;
}

/** Follows the parts of one answer, and holds back its calls, its errors and its end. */
export class StreamReader {
  /** What a whole answer would hold. */
  readonly content: Content[] = [];
  readonly errors: unknown[] = [];
  finish: Finish | undefined;
  readonly #blocks = new Map<string, Block>();
  /** Input that streams through, because the provider runs that call itself. */
  readonly #providerInputs = new Set<string>();

  constructor(private readonly show: ShowProse) {}

  /** Returns what the host gets of the part now. */
  pass(part: StreamPart): StreamPart | undefined {
    switch (part.type) {
      case "text-delta": {
        this.#block(part).text += part.delta;
        const delta = this.show(part.delta);
        return delta === "" && !part.providerMetadata ? undefined : { ...part, delta };
      }
      case "reasoning-delta":
        this.#block(part).text += part.delta;
        return part;
      case "text-start":
      case "reasoning-start":
      case "text-end":
      case "reasoning-end":
        this.#block(part);
        return part;
      case "tool-input-start":
        if (part.providerExecuted) this.#providerInputs.add(part.id);
        return part.providerExecuted ? part : undefined;
      case "tool-input-delta":
      case "tool-input-end":
        return this.#providerInputs.has(part.id) ? part : undefined;
      case "tool-call":
      case "tool-result":
      case "custom":
      case "file":
        this.content.push(part);
        return isHostCall(part) ? undefined : part;
      case "error":
        this.errors.push(part.error);
        return undefined;
      case "finish":
        this.finish = part;
        return undefined;
      default:
        return part;
    }
  }

  /** As in the SDK, the latest metadata of a block wins. */
  #block(part: { type: string; id: string; providerMetadata?: Metadata | undefined }): Block {
    const type = part.type.startsWith("text") ? "text" : "reasoning";
    let block = part.type.endsWith("-start") ? undefined : this.#blocks.get(type + part.id);
    if (!block) {
      block = { type, text: "" };
      this.#blocks.set(type + part.id, block);
      this.content.push(block);
    }
    block.providerMetadata = part.providerMetadata ?? block.providerMetadata;
    return block;
  }
}
