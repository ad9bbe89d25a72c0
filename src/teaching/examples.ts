import { type Example, SHIPPED_EXAMPLES } from "../../prompts/examples/index.js";
import { render } from "../../prompts/index.js";
import { isRecord } from "../../registry/index.js";
import { shortHash } from "../repair/hash.js";
import type { Bounce, Judgement, KnownTool, Toolset } from "../repair/types.js";

/** Shorter strings, and plain words, turn up in honest calls by chance. */
const LEAST_DISTINCTIVE_LENGTH = 8;
const PLAIN_WORD = /^[a-z]+$/;

/**
 * Whether an offered name is the example's, a host's prefix aside: `mcp__fs__read`, `fs.read`, `fs_read_file`.
 * One underscore is no sign of a prefix before a single word, as in `mark_as_read`.
 */
export function isNameOf(offered: string, name: string): boolean {
  if (!offered.endsWith(name)) return false;
  const prefix = offered.slice(0, -name.length);
  return prefix === "" || (/[_-]/.test(name) ? /[_.:/-]$/ : /(?:__|[.:/])$/).test(prefix);
}

/** Why an offered tool does not take an example's arguments as they stand, or undefined if it does. */
export function misfitOf(toolset: Toolset, tool: string, example: Pick<Example, "arguments">): string | undefined {
  const judgement = toolset.judge({ name: tool, arguments: example.arguments }, { repair: false });
  const [fault] = judgement.faults;
  const [undeclared] = judgement.undeclaredKeys;
  if (undeclared) return `${undeclared.path}/${undeclared.key} is not declared`;
  if (fault) return `${fault.path || "the arguments"}: ${fault.kind}, expected ${fault.expected}`;
  // The option `hostValidates` lets an invalid call pass.
  return judgement.tool?.strict.accepts(example.arguments) ? undefined : "the schema rejects it";
}

/** A schema that declares nothing accepts every example, and says nothing for any. */
export function shippedExampleFor(toolset: Toolset, tool: KnownTool): Example | undefined {
  return SHIPPED_EXAMPLES.find(
    (example) =>
      isNameOf(tool.name, example.tool) &&
      Object.keys(example.arguments).every((key) => tool.strict.declares(key)) &&
      misfitOf(toolset, tool.name, example) === undefined,
  );
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isRecord(value) ? Object.values(value).flatMap(stringsIn) : [];
}

/** The strings of an example by which a copy of it is known. What the tool's definition suggests is not among them. */
export function distinctiveStrings(example: Pick<Example, "arguments">, definition: unknown): string[] {
  const suggested = stringsIn(definition).join("\n");
  return [...new Set(stringsIn(example.arguments))].filter(
    (text) => text.length >= LEAST_DISTINCTIVE_LENGTH && !PLAIN_WORD.test(text) && !suggested.includes(text),
  );
}

/** Those of `strings` that one of `texts` holds, as they are or as JSON writes them. */
export function heldIn(texts: readonly string[], strings: readonly string[]): string[] {
  const lowered = texts.map((text) => text.toLowerCase());
  return strings.filter((string) => {
    const spellings = [string, JSON.stringify(string).slice(1, -1)].map((each) => each.toLowerCase());
    return lowered.some((text) => spellings.some((spelling) => text.includes(spelling)));
  });
}

/** The judgement on a call that holds an example's value, whatever else was right or wrong with it. */
export function bouncedAsCopy({ result: { name }, tool }: Judgement): Judgement {
  const reason = "copied-example";
  const fingerprint = shortHash(`${tool?.name ?? ""}\n${reason}`);
  const result: Bounce = { outcome: "bounced", name, reason, fingerprint, message: render("teaching.copiedExample") };
  const faults = [{ path: "", kind: reason, expected: "object", received: "object" }];
  return { result, tool, faults, fixes: [], undeclaredKeys: [], exactNumbers: undefined };
}
