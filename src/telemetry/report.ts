import type { Fix, Judgement } from "../repair/types.js";
import { type EventSource, repairEvent, type Taught } from "./call-event.js";
import type { CoachEvent, RepairEvent } from "./events.js";

/** An event on its way. It becomes an object only for a listener, and text only for the log. */
export interface Report {
  event(): CoachEvent;
  json(): string;
}

export function reportOf(event: CoachEvent): Report {
  // Now, because a listener may change the event before the log is written.
  const json = JSON.stringify(event);
  return { event: () => event, json: () => json };
}

const REMEMBERED_SHAPES = 8;

export const fixesAlike = (a: Fix, b: Fix | undefined): boolean =>
  a.mode === b?.mode && a.path === b.path && a.sent === b.sent && a.ran === b.ran;

/** What the events of alike repairs share. A model repeats its faults, and JSON for each would cost half of a repair. */
class Shape {
  readonly #fixes: readonly Fix[];
  readonly #shared: ReturnType<typeof repairEvent>;
  #json: string | undefined;

  constructor(
    private readonly source: EventSource,
    judgement: Judgement,
    private readonly taught: Taught,
  ) {
    this.#shared = repairEvent(source, judgement, taught);
    this.#fixes = judgement.fixes.slice(0, this.#shared.repairs.length);
  }

  fits(source: EventSource, { tool, fixes }: Judgement, { notes, rules }: Taught): boolean {
    return (
      source === this.source &&
      rules === this.taught.rules &&
      tool?.name === this.#shared.tool &&
      notes.length === this.taught.notes.length &&
      fixes.length === this.#fixes.length &&
      this.#fixes.every((fix, index) => fixesAlike(fix, fixes[index])) &&
      this.#shared.taught.notes.every((mode, index) => mode === notes[index])
    );
  }

  /** A copy throughout, since a listener may change it. */
  event(at: number, succeeded: boolean | null): RepairEvent {
    const { notes, rules } = this.#shared.taught;
    const repairs = this.#shared.repairs.map((repair) => ({ ...repair }));
    return { ...this.#shared, repairs, taught: { notes: [...notes], rules: [...rules] }, at, succeeded };
  }

  json(at: number, succeeded: boolean | null): string {
    this.#json ??= JSON.stringify(this.#shared).slice(0, -1);
    return `${this.#json},"at":${at},"succeeded":${succeeded}}`;
  }
}

export class RepairReport implements Report {
  succeeded: boolean | null = null;

  constructor(
    private readonly shape: Shape,
    private readonly at: number,
  ) {}

  event(): RepairEvent {
    return this.shape.event(this.at, this.succeeded);
  }

  json(): string {
    return this.shape.json(this.at, this.succeeded);
  }
}

/** Gives the function that makes the reports of repaired calls. */
export function repairReports(): (
  at: number,
  source: EventSource,
  judgement: Judgement,
  taught: Taught,
) => RepairReport {
  const recent: Shape[] = [];
  let made = 0;
  return (at, source, judgement, taught) => {
    for (const shape of recent) if (shape.fits(source, judgement, taught)) return new RepairReport(shape, at);
    const shape = new Shape(source, judgement, taught);
    recent[made++ % REMEMBERED_SHAPES] = shape;
    return new RepairReport(shape, at);
  };
}
