import type { SchemaNode } from "../../schema/node.js";
import type { Place } from "./place.js";

/** A mode that was applied, or whose fault was recognised. */
export interface Change {
  readonly mode: string;
  readonly place: Place;
  readonly sent: string;
  readonly ran: string;
  readonly chosen?: string | undefined;
}

export type ProblemKind =
  "type" | "missing" | "unknown-key" | "enum" | "constraint" | "ambiguous" | "ambiguous-keys" | "rounded" | "too-deep";

export interface Problem {
  readonly kind: ProblemKind;
  readonly place: Place;
  readonly node: SchemaNode;
  readonly value: unknown;
  /** The mode that knew this fault, but no certain reading of it. */
  readonly doubtOf?: string | undefined;
}

/** A bounce lists only a few problems, so a walk need not find them all. */
const ENOUGH_PROBLEMS = 32;

/** What a walk over the arguments, or one branch of a union within it, has found. */
export class Findings {
  readonly changes: Change[] = [];
  readonly problems: Problem[] = [];
  /** Digits that a double would change. */
  readonly exactNumbers: [Place, string][] = [];

  get hasEnoughProblems(): boolean {
    return this.problems.length >= ENOUGH_PROBLEMS;
  }

  problem(kind: ProblemKind, place: Place, node: SchemaNode, value?: unknown, doubtOf?: string): void {
    this.problems.push({ kind, place, node, value, doubtOf });
  }

  adopt(trial: Findings): void {
    for (const change of trial.changes) this.changes.push(change);
    for (const problem of trial.problems) this.problems.push(problem);
    for (const number of trial.exactNumbers) this.exactNumbers.push(number);
  }
}
