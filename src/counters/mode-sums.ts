import { dayOf } from "../../store/index.js";
import type { ProfileCache } from "./profile-cache.js";
import type { Tally } from "./tally.js";

type Sums = Record<"fired" | "chances" | "afterNote" | "recurred" | "at", number>;

/** One cache's counts by day and mode. Each tool has dozens of possible modes, so their rows are written only once. */
export class ModeSums {
  readonly #days = new Map<number, Map<string, Sums>>();

  /** `noted` says whether a mode's note had gone out on the tool before these calls. */
  add(tally: Tally, chancesByMode: ReadonlyMap<string, number>, noted: (mode: string) => boolean): void {
    const modes = this.#days.get(dayOf(tally.at)) ?? new Map<string, Sums>();
    this.#days.set(dayOf(tally.at), modes);
    for (const [mode, chances] of chancesByMode) {
      const sums = modes.get(mode) ?? { fired: 0, chances: 0, afterNote: 0, recurred: 0, at: 0 };
      modes.set(mode, sums);
      const firings = tally.firings.get(mode);
      const fired = firings?.fired ?? 0;
      sums.fired += fired;
      sums.chances += chances;
      sums.at = Math.max(sums.at, firings?.at ?? 0);
      if (!noted(mode)) continue;
      sums.afterNote += chances;
      sums.recurred += fired;
    }
  }

  post(cache: ProfileCache): void {
    for (const [day, modes] of this.#days) {
      for (const [mode, sums] of modes) {
        cache.add("mode", [mode], sums);
        cache.add("modeDay", [String(day), mode], { fired: sums.fired, chances: sums.chances });
      }
    }
  }
}
