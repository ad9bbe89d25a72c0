import { render } from "../../prompts/index.js";
import { escapeMarkup } from "../../prompts/neutralise.js";
import type { Shape } from "../../registry/index.js";
import type { KnownTool } from "../repair/types.js";
import { keysOf } from "../schema/references.js";
import { type CostlyFault, isLostTurn, isTeachable } from "./faults.js";

// What to say about a tool's faults, made from the schema that the request offers. It never shows a value to copy.

const MAX_SENTENCES = 3;
const MAX_LISTED = 16;
const MAX_DEPTH = 2;
const BOUNDS = ["minimum", "maximum", "multipleOf", "minLength", "maxLength", "minItems", "maxItems"];

/** Which of a tool server's words may be repeated. */
type Admits = (word: string) => boolean;

/** All of the words, or none: a part of a list would say that the rest is not allowed. */
function wordsOf(words: readonly string[], admits: Admits): string[] | undefined {
  return words.length > 0 && words.length <= MAX_LISTED && words.every(admits)
    ? words.map((word) => escapeMarkup(word))
    : undefined;
}

function typeInWords(shape: Shape, admits: Admits, depth = 0): string {
  const members = shape.members?.every((member) => typeof member === "string") && shape.members.map(String);
  const values = members && wordsOf(members, admits);
  if (values) return render("teaching.oneOf", { values });
  const kinds = [...(shape.kinds ?? [])].filter((kind) => kind !== "null");
  if (kinds.length === 1 && depth < MAX_DEPTH) {
    const fields = kinds[0] === "object" && wordsOf([...shape.properties.keys()], admits);
    if (fields) return render("teaching.objectWith", { fields });
    if (kinds[0] === "array") return render("teaching.listOf", { item: typeInWords(shape.item(0), admits, depth + 1) });
  }
  const bounds = BOUNDS.filter((name) => typeof shape.keyword(name) === "number");
  return render("teaching.ofKinds", { kinds, bounds: bounds.map((name) => `${name} ${shape.keyword(name)}`) });
}

/** A declared path's shape, and its name as a model knows it, such as `edits[].oldText`. */
function fieldAt(root: Shape, keys: readonly string[], admits: Admits): { shape: Shape; field: string } | undefined {
  let found = { shape: root, field: "" };
  for (const key of keys) {
    const shapes = [found.shape, ...found.shape.branches];
    const list = key === "*" ? shapes.findLast(({ kinds }) => kinds?.has("array")) : undefined;
    const shape = list?.item(0) ?? shapes.map(({ properties }) => properties.get(key)).find(Boolean);
    if (!shape || !(list || admits(key))) return undefined;
    found = { shape, field: list ? `${found.field}[]` : [found.field, escapeMarkup(key)].filter(Boolean).join(".") };
  }
  return found;
}

function onlyFields(root: Shape, keys: readonly string[], admits: Admits): string | undefined {
  const holder = fieldAt(root, keys, admits);
  const fields = holder && wordsOf([...holder.shape.properties.keys()], admits);
  return fields && render("teaching.onlyFields", { field: holder.field, fields });
}

function sentenceOn({ name, strict }: KnownTool, { kind, path }: CostlyFault, admits: Admits): string | undefined {
  if (kind === "unknown-tool") return admits(name) ? render("teaching.exactName", { tool: escapeMarkup(name) }) : "";
  if (isLostTurn(kind)) return render("teaching.realCall");
  if (path === "") return render("teaching.wholeJson", { shape: typeInWords(strict, admits) });
  const keys = keysOf(path);
  if (kind.endsWith("-key") && keys.at(-1) === "*") return onlyFields(strict, keys.slice(0, -1), admits);
  const found = fieldAt(strict, keys, admits);
  const facts = found && { field: found.field, shape: typeInWords(found.shape, admits) };
  return facts && render(kind === "missing" ? "teaching.include" : "teaching.mustBe", facts);
}

/** A few sentences on the first of `faults`, or on the tool's fields when none of them can be put into words. */
export function sentencesOn(tool: KnownTool, faults: readonly CostlyFault[], admits: Admits = () => true): string {
  const sentences = new Set(faults.filter(isTeachable).flatMap((fault) => sentenceOn(tool, fault, admits) || []));
  return [...sentences].slice(0, MAX_SENTENCES).join(" ") || (onlyFields(tool.strict, [], admits) ?? "");
}
