/** The words of a schema that masked arguments may keep: they are its author's, not the model's. */
export interface Vocabulary {
  readonly keys: ReadonlySet<string>;
  /** Each member of an enum, mapped to the first member, so that a valid choice stays valid and is not revealed. */
  readonly choices: ReadonlyMap<string, string>;
}

const STRUCTURAL_KEYS = [
  "name",
  "arguments",
  "args",
  "parameters",
  "input",
  "type",
  "properties",
  "item",
  "items",
  "value",
];
const LITERALS = new Map([
  ...["true", "false"].map((word) => [word, "true"] as const),
  ...["True", "False"].map((word) => [word, "True"] as const),
  ...["null", "None"].map((word) => [word, word] as const),
]);

/** A run of anything but JSON's and Python's punctuation, with the escapes that belong to text. */
const PHRASE = /(?:[^{}[\]():,="'\\]|\\[nrtbfu/])+/g;
const KEY_FOLLOWS = /\\*["']?\s*[:=]/y;
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/i;

export function vocabularyOf(schema: object): Vocabulary {
  const keys = new Set(STRUCTURAL_KEYS);
  const choices = new Map<string, string>();
  const nodes = new Set<object>([schema]);
  for (const node of nodes) {
    for (const [keyword, child] of Object.entries(node)) {
      if (typeof child !== "object" || child === null) continue;
      nodes.add(child);
      if (keyword === "properties") for (const key of Object.keys(child)) keys.add(key);
      if (keyword === "enum" && Array.isArray(child))
        for (const member of child) choices.set(String(member), String(child[0]));
    }
  }
  return { keys, choices };
}

/** Replaces every value in argument text, however broken, and keeps its punctuation, where the fault usually is. */
export function mask(text: string, { keys, choices }: Vocabulary, integer: string): string {
  const unknownKeys = new Map<string, string>();
  return text.replace(PHRASE, (phrase, at: number) => {
    const word = phrase.trim();
    if (word === "") return phrase.slice(0, 1);
    KEY_FOLLOWS.lastIndex = at + phrase.length;
    if (KEY_FOLLOWS.test(text)) {
      if (keys.has(word)) return word;
      if (!unknownKeys.has(word)) unknownKeys.set(word, `key${unknownKeys.size + 1}`);
      return unknownKeys.get(word) ?? "";
    }
    const number = NUMBER.test(word) ? (Number.isInteger(Number(word)) ? integer : `${integer}.5`) : undefined;
    return LITERALS.get(word) ?? choices.get(word) ?? number ?? "x";
  });
}
