import type { SchemaNode } from "../../schema/node.js";
import type { ArgumentPath } from "./argument-path.js";

/** A mode that was applied, or whose fault was recognised. */
export interface FoundFix {
  readonly mode: string;
  readonly path: ArgumentPath;
  readonly sent: string;
  readonly ran: string;
  readonly chosen?: string | undefined;
}

export type FaultKind =
  | "type"
  | "missing"
  | "unknown-key"
  | "enum"
  | "constraint"
  | "ambiguous"
  | "ambiguous-keys"
  | "rounded"
  | "control-character"
  | "placeholder"
  | "markup"
  | "too-deep";

export interface FoundFault {
  readonly kind: FaultKind;
  readonly path: ArgumentPath;
  readonly node: SchemaNode;
  readonly value: unknown;
  /** The mode that knew this fault, but no certain reading of it. */
  readonly doubtOf?: string | undefined;
}

/** A key that the tool would refuse or ignore. */
interface FoundKey {
  readonly parent: ArgumentPath;
  readonly key: string;
  readonly value: unknown;
  /** It holds nothing, and can clear no field. */
  readonly isIdle: boolean;
}

/** A bounce lists only a few faults, so a walk need not find them all. */
const ENOUGH_FAULTS = 32;

/** What a walk over the arguments, or one branch of a union within it, has found. */
export class Findings {
  readonly fixes: FoundFix[] = [];
  readonly faults: FoundFault[] = [];
  /** Digits that a double would change. */
  readonly exactNumbers: [ArgumentPath, string][] = [];
  readonly undeclared: FoundKey[] = [];

  get hasEnoughFaults(): boolean {
    return this.faults.length >= ENOUGH_FAULTS;
  }

  fault(kind: FaultKind, path: ArgumentPath, node: SchemaNode, value?: unknown, doubtOf?: string): void {
    this.faults.push({ kind, path, node, value, doubtOf });
  }

  /** A bounce describes what the model sent, so the faults of a mode's reading, from this one on, show that. */
  reportAsSent(first: number, path: ArgumentPath, value: unknown): void {
    for (const [index, fault] of this.faults.entries()) {
      if (index >= first && fault.path === path) this.faults[index] = { ...fault, value };
    }
  }

  adopt(trial: Findings): void {
    for (const fix of trial.fixes) this.fixes.push(fix);
    for (const fault of trial.faults) this.faults.push(fault);
    for (const number of trial.exactNumbers) this.exactNumbers.push(number);
    for (const key of trial.undeclared) this.undeclared.push(key);
  }
}
