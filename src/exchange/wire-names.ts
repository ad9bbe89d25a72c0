import { shortHash } from "../repair/hash.js";
import type { Message, Part } from "../wire/neutral.js";
import { isCall, isResult, withParts } from "../wire/parts.js";

const MAX_LENGTH = 64;
const STRICT_NAME = /^[\w-]{1,64}$/;

/** Tool names as strict servers want them, and back. A name that is already acceptable never changes. */
export class WireNames {
  readonly outward = new Map<string, string>();
  readonly #inward = new Map<string, string>();
  readonly #taken: Set<string>;

  constructor(
    names: readonly string[],
    private readonly unchecked: ReadonlySet<string>,
  ) {
    this.#taken = new Set([...names, ...unchecked]);
    for (const name of names.filter((name) => !STRICT_NAME.test(name)).sort()) {
      const wireName = this.#out(name);
      this.outward.set(name, wireName);
      this.#inward.set(wireName, name);
      this.#taken.add(wireName);
    }
  }

  back(wireName: string): string {
    return this.#inward.get(wireName) ?? wireName;
  }

  inMessage(message: Message): Message {
    const renamed = (part: Part): Part => {
      if (!(isResult(part) || (isCall(part) && !part.unchecked)) || part.name === undefined) return part;
      const name = this.#out(part.name);
      return name === part.name ? part : { ...part, name };
    };
    return withParts(message, message.parts.map(renamed));
  }

  /** Also takes a name that the model made up, which history must show in an acceptable form too. */
  #out(name: string): string {
    if (STRICT_NAME.test(name) || this.unchecked.has(name)) return name;
    const known = this.outward.get(name);
    if (known !== undefined) return known;
    const plain = name.replace(/[^\w-]/g, "_");
    if (STRICT_NAME.test(plain) && !this.#taken.has(plain)) return plain;
    const suffix = `_${shortHash(name)}`;
    return plain.slice(0, MAX_LENGTH - suffix.length) + suffix;
  }
}
