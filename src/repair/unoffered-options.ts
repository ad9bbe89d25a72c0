import { neutralise } from "../../prompts/neutralise.js";
import { catalogueOf } from "./catalogue.js";
import { resolveName } from "./resolve-name.js";
import type { RepairOptions, Tool } from "./types.js";

/** One set of options may serve many lists of tools, so a name is missed only once this many have gone by. */
const ENOUGH_TOOLSETS = 50;

/** Warns, once each, of the names in `toolOptions` that no offered tool has. */
export class UnofferedOptions {
  /** Names that have been offered, or warned of. */
  private readonly settled = new Set<string>();
  /** For each other name, the lists of tools that have lacked it. */
  private readonly misses = new Map<string, number>();

  constructor(private readonly onWarning: (message: string) => void) {}

  /** A misspelling of an offered name gets its warning at once. */
  note(toolOptions: RepairOptions["toolOptions"] = {}, tools: readonly Tool[]): void {
    const names = Object.keys(toolOptions).filter((name) => !this.settled.has(name));
    if (names.length === 0 || tools.length === 0) return;
    const offered = tools.map(({ name }) => name);
    for (const name of names) {
      const misses = (this.misses.get(name) ?? 0) + 1;
      this.misses.set(name, misses);
      const likely = resolveName(name, offered, catalogueOf().nameModes)?.name;
      if (offered.includes(name)) this.settle(name);
      else if (likely !== undefined && !Object.hasOwn(toolOptions, likely)) this.warn(name, likely);
      else if (misses === ENOUGH_TOOLSETS) this.warn(name);
    }
  }

  /** For when no more tools will be offered. */
  warnOfRest(): void {
    for (const name of this.misses.keys()) this.warn(name);
  }

  private settle(name: string): void {
    this.settled.add(name);
    this.misses.delete(name);
  }

  private warn(name: string, likely?: string): void {
    this.settle(name);
    const hint = likely === undefined ? "" : ` Did you mean "${neutralise(likely)}"?`;
    this.onWarning(
      `The toolOptions of "${neutralise(name)}" have had no effect: no tool of that name has been offered.${hint}`,
    );
  }
}
