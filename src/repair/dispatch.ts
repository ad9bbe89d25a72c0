import { KINDS, type Kind, STEPS, type ValueMode } from "../../registry/index.js";

export interface Dispatched {
  readonly mode: Omit<ValueMode, "cases" | "evidence">;
  /** The position of the mode's step. */
  readonly rank: number;
}

/** The modes by what was expected and what came, each list in the order of the steps. */
export interface Dispatch {
  forValue(expected: Kind, received: Kind): readonly Dispatched[];
  /** For an object's keys, before its fields are visited. */
  readonly forKeys: readonly Dispatched["mode"][];
  /** For an object whose fields are all in order. */
  readonly forFinishedObject: readonly Dispatched["mode"][];
}

/** Whether a mode is meant for this expected kind and, if given, this received kind. */
export const isMeantFor = ({ errorSignature }: Dispatched["mode"], expected: Kind, received?: Kind): boolean =>
  errorSignature.expected.includes(expected) && (received === undefined || errorSignature.received.includes(received));

export function dispatchOf(modes: readonly Dispatched["mode"][]): Dispatch {
  const ranked = modes.map((mode) => ({ mode, rank: STEPS.indexOf(mode.step) })).sort((a, b) => a.rank - b.rank);
  const byKind = <T>(make: (kind: Kind) => T) =>
    Object.fromEntries(KINDS.map((kind) => [kind, make(kind)])) as Record<Kind, T>;
  const table = byKind((expected) =>
    byKind((received) => ranked.filter(({ mode }) => isMeantFor(mode, expected, received))),
  );
  const forObjects = table.object.object.map(({ mode }) => mode);
  return {
    forValue: (expected, received) => table[expected][received],
    forKeys: forObjects.filter(({ step }) => step === "reshape" || step === "rename"),
    forFinishedObject: forObjects.filter(({ step }) => step === "choose"),
  };
}
