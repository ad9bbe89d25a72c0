import type { RepairResult } from "../repair/types.js";
import type { Counted } from "./state.js";

/** A constructor that returns an object makes its subclass add its private fields to that object. */
// biome-ignore lint/complexity/useArrowFunction: an arrow function cannot be a constructor.
const Adopter = function (target: object) {
  return target;
} as unknown as new (
  target: object,
) => object;

/**
 * Keeps a call's notes on the result of `prepare`, invisibly, until it runs. A WeakMap would do the same, but an entry
 * for each call keeps the garbage collector busy, and shows in the benchmark of a repaired call.
 */
export class AwaitingRun extends Adopter {
  #counted: Counted | undefined;

  static attach(prepared: RepairResult, counted: Counted): void {
    new AwaitingRun(prepared).#counted = counted;
  }

  /** Gives it once, so that a call which runs twice is neither noted nor counted twice. */
  static take(prepared: object): Counted | undefined {
    if (!(#counted in prepared)) return undefined;
    const counted = prepared.#counted;
    prepared.#counted = undefined;
    return counted;
  }
}
