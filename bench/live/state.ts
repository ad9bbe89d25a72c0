import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { GRAPH_FILE } from "./jobs/memory.js";

/** A scratch folder as a set of facts: each folder, file and line, and each entity, observation and relation. */
export type State = ReadonlySet<string>;

type GraphLine =
  | { type: "entity"; name: string; entityType: string; observations: string[] }
  | { type: "relation"; from: string; to: string; relationType: string };

/** Case, and `_` for a space, make no difference to a fact in the graph. */
function graphFacts(line: string): string[] {
  const item = JSON.parse(line) as GraphLine;
  const facts =
    item.type === "relation"
      ? [`${item.from} > ${item.relationType} > ${item.to}`]
      : [`${item.name} is a ${item.entityType}`, ...item.observations.map((fact) => `${item.name}: ${fact}`)];
  return facts.map((fact) => fact.toLowerCase().replaceAll("_", " "));
}

export function stateOf(folder: string): State {
  const facts = readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const path = relative(folder, join(entry.parentPath, entry.name));
    if (entry.isDirectory()) return [`${path}/`];
    const lines = readFileSync(join(folder, path), "utf8").trimEnd().split("\n");
    if (path === GRAPH_FILE) return lines.filter(Boolean).flatMap(graphFacts);
    return [path, ...lines.map((line, index) => `${path}:${index}: ${line}`)];
  });
  return new Set(facts);
}

/** The facts that hold in only one of two states. */
export const differences = (a: State, b: State): string[] => [...a, ...b].filter((fact) => a.has(fact) !== b.has(fact));

export const agreeOn = (facts: readonly string[], a: State, b: State): boolean =>
  facts.every((fact) => a.has(fact) === b.has(fact));
