import type { Site } from "../../../registry/index.js";

/** Where a value stands in the arguments. */
export class ArgumentPath {
  static readonly root = new ArgumentPath(undefined, "", true, false);
  readonly depth: number;
  readonly position: Site["position"];
  /** The declared key of this field or of the list that it is in. */
  readonly key: string;

  private constructor(
    private readonly parent: ArgumentPath | undefined,
    private readonly step: string | number,
    private readonly declared: boolean,
    readonly optional: boolean,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    this.position = !parent ? "root" : typeof step === "number" ? "item" : "field";
    this.key = typeof step === "number" ? (parent?.key ?? "") : declared ? step : "";
  }

  field(key: string, declared: boolean, optional: boolean): ArgumentPath {
    return new ArgumentPath(this, key, declared, optional);
  }

  item(index: number): ArgumentPath {
    return new ArgumentPath(this, index, true, false);
  }

  /**
   * The JSON Pointer. An undeclared key is the model's own text and may be a secret, so `masked` writes it as `*`;
   * `general` does the same with indexes, so that like faults fall together.
   */
  pointer(form: "exact" | "masked" | "general"): string {
    const { parent, step } = this;
    if (!parent) return "";
    const isHidden = typeof step === "number" ? form === "general" : !this.declared && form !== "exact";
    return `${parent.pointer(form)}/${isHidden ? "*" : pointerStep(step)}`;
  }
}

export function pointerStep(step: string | number): string {
  if (typeof step === "number" || !(step.includes("~") || step.includes("/"))) return String(step);
  return step.replaceAll("~", "~0").replaceAll("/", "~1");
}
