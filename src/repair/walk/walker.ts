import type { Scene } from "../../../registry/index.js";
import { LIMITS } from "../../limits.js";
import type { SchemaNode } from "../../schema/node.js";
import type { Dispatch, Dispatched } from "../dispatch.js";
import type { ArgumentPath } from "./argument-path.js";
import type { Findings } from "./findings.js";

export interface WalkOptions {
  readonly tool: Scene["tool"];
  readonly dispatch: Dispatch;
  /** The raw text, if the value was read from one. Its numbers are then spelled as the model spelled them. */
  readonly text: string | undefined;
  readonly wire: boolean;
  /** The arguments as a host without toolcoach would see them. Undefined for text that is not JSON. */
  readonly plain: unknown;
}

/** What the visits to each kind of value share. */
export interface Walker {
  readonly options: WalkOptions;
  /** Set by each visit: the step at which its value was converted or refused. A union compares readings by it. */
  rank: number;
  /** `chain` counts the modes that have already replaced the value at this place. */
  visit(value: unknown, node: SchemaNode, path: ArgumentPath, found: Findings, chain?: number): unknown;
  /** Whether the call as sent is invalid anywhere. */
  callFails(): boolean;
  /** Counts work against the budget. Throws `OverBudget`. */
  spend(visits: number): void;
  scene(node: SchemaNode, path: ArgumentPath, failing: boolean, digits?: string): Scene;
}

/** The rank of a reading that keeps the value's own type, which beats any conversion. */
export const SAME_KIND = -1;
/** The rank of a value that no mode could help. */
export const NO_READING = 99;

/** How many modes may follow one another at one place: enough for wrappers up to the nesting limit. */
export const MAX_CHAIN = 2 * LIMITS.nesting;

export function apply(mode: Dispatched["mode"], value: unknown, scene: Scene): unknown {
  const applies =
    (scene.failing || mode.onValid) && mode.errorSignature.where?.(scene) !== false && mode.guard(value, scene);
  return applies ? mode.transform(value, scene) : undefined;
}
