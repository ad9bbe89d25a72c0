import { quote } from "../../registry/shell-words.js";
import type { ProfileKey } from "../../store/index.js";
import { groupBy } from "./counts.js";
import { printable } from "./words.js";

export interface Naming {
  /** The model's name, with its endpoint and host only where another model shares that name. Not escaped. */
  label(key: ProfileKey): string;
  /** A `toolcoach` command line that ends with the flags that pick this model. */
  command(key: ProfileKey, ...words: string[]): string;
}

export const commandLine = (words: readonly string[]): string =>
  ["toolcoach", ...words].map((word) => quote(printable(word))).join(" ");

/** The flags by which a command reaches a model. Only an origin is recorded, and most servers have their API under /v1. */
export const serverFlags = ({ endpoint, model }: ProfileKey): string[] => [
  ...["--upstream", /^https?:/.test(endpoint) ? `${endpoint}/v1` : "URL"],
  ...["--model", model],
];

const QUALIFIERS = ["endpoint", "host"] as const;

export function namingOf(keys: readonly ProfileKey[]): Naming {
  const needed = new Map(
    [...groupBy(keys, ({ model }) => model)].map(([model, namesakes]) => [
      model,
      QUALIFIERS.filter((part) => namesakes.some((key) => key[part] !== namesakes[0][part])),
    ]),
  );
  const partsOf = (key: ProfileKey) => needed.get(key.model) ?? [];
  return {
    label(key) {
      const qualifiers = partsOf(key).map((part) => key[part] || `no ${part}`);
      return key.model + (qualifiers.length > 0 ? ` (${qualifiers.join(", ")})` : "");
    },
    command(key, ...words) {
      const flags = (["model", ...partsOf(key)] as const).flatMap((part) => [`--${part}`, key[part]]);
      return commandLine([...words, ...flags]);
    },
  };
}
