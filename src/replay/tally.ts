import type { Judgement } from "../repair/types.js";
import { bounceEvent } from "../telemetry/call-event.js";
import type { LoggedCall } from "./entry.js";

export interface Outcomes {
  clean: number;
  repaired: number;
  bounced: number;
}

export interface ModelTally extends Outcomes {
  readonly modes: Map<string, number>;
}

/** Calls that bounce in the same way. */
export interface Shape {
  count: number;
  readonly firstLine: number;
  readonly event: LoggedCall & { readonly type: "bounce" };
}

/** Past these, memory stays bounded and the rest are counted together. */
const MAX_MODELS = 500;
const MAX_MODES = 200;
const MAX_SHAPES = 10_000;
const OTHERS = "(others)";

const NOWHERE = { host: "", endpoint: "", conversation: "" };

export class Tally {
  lines = 0;
  badLines = 0;
  events = 0;
  repliesWithoutCalls = 0;
  /** Bounces whose shape came after the table of shapes was full. */
  ungrouped = 0;
  readonly models = new Map<string, ModelTally>();
  readonly shapes = new Map<string, Shape>();

  /** Gives the shape when this call is the first of it. */
  addJudgement(line: number, model: string, judgement: Judgement): Shape | undefined {
    const { result } = judgement;
    this.count(model, result.outcome, result.outcome === "repaired" ? result.repairs : []);
    return result.outcome === "bounced"
      ? this.group(line, result.fingerprint, () => bounceEvent(0, { ...NOWHERE, model }, judgement, result))
      : undefined;
  }

  addEvent(line: number, event: LoggedCall): Shape | undefined {
    this.events += 1;
    if (event.type === "repair") {
      this.count(event.model, "repaired", event.repairs);
      return undefined;
    }
    this.count(event.model, "bounced", []);
    return this.group(line, event.fingerprint, () => event);
  }

  private count(model: string, outcome: keyof Outcomes, repairs: readonly { readonly mode: string }[]): void {
    const key = this.models.has(model) || this.models.size < MAX_MODELS ? model : OTHERS;
    const tally = this.models.get(key) ?? { clean: 0, repaired: 0, bounced: 0, modes: new Map<string, number>() };
    this.models.set(key, tally);
    tally[outcome] += 1;
    for (const mode of new Set(repairs.map((repair) => repair.mode))) {
      const name = tally.modes.has(mode) || tally.modes.size < MAX_MODES ? mode : OTHERS;
      tally.modes.set(name, (tally.modes.get(name) ?? 0) + 1);
    }
  }

  private group(line: number, fingerprint: string, describe: () => Shape["event"]): Shape | undefined {
    const known = this.shapes.get(fingerprint);
    if (known) {
      known.count += 1;
      return undefined;
    }
    if (this.shapes.size >= MAX_SHAPES) {
      this.ungrouped += 1;
      return undefined;
    }
    const shape = { count: 1, firstLine: line, event: describe() };
    this.shapes.set(fingerprint, shape);
    return shape;
  }

  /** The commonest first. */
  rankedShapes(): Shape[] {
    return [...this.shapes.values()].sort((a, b) => b.count - a.count);
  }
}
