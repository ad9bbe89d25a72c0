import { shortHash } from "../repair/hash.js";

const MAX_LENGTH = 64;
const STRICT_NAME = /^[\w-]{1,64}$/;

/** Tool names as strict servers want them, and back. A name that is already acceptable never changes. */
export class WireNames {
  readonly #outward = new Map<string, string>();
  readonly #inward = new Map<string, string>();
  readonly #taken: Set<string>;
  readonly #foreign: ReadonlySet<string>;

  constructor(names: readonly string[], foreign: ReadonlySet<string>) {
    this.#foreign = foreign;
    this.#taken = new Set([...names, ...foreign]);
    for (const name of names.filter((name) => !STRICT_NAME.test(name)).sort()) {
      const wireName = this.out(name);
      this.#outward.set(name, wireName);
      this.#inward.set(wireName, name);
      this.#taken.add(wireName);
    }
  }

  get mapped(): boolean {
    return this.#outward.size > 0;
  }

  /** For the list of tools and the tool choice, where any other name is the provider's affair. */
  declared(name: string): string {
    return this.#outward.get(name) ?? name;
  }

  /** Also takes a name that the model made up, which history must show in an acceptable form too. */
  out(name: string): string {
    if (STRICT_NAME.test(name) || this.#foreign.has(name)) return name;
    const known = this.#outward.get(name);
    if (known !== undefined) return known;
    const plain = name.replace(/[^\w-]/g, "_");
    if (STRICT_NAME.test(plain) && !this.#taken.has(plain)) return plain;
    const suffix = `_${shortHash(name)}`;
    return plain.slice(0, MAX_LENGTH - suffix.length) + suffix;
  }

  back(wireName: string): string {
    return this.#inward.get(wireName) ?? wireName;
  }
}
