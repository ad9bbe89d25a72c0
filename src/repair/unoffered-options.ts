import { neutralise } from "../../prompts/neutralise.js";
import { catalogueOf } from "./catalogue.js";
import { resolveName } from "./resolve-name.js";
import type { RepairOptions } from "./types.js";
import { emitWarning } from "./warning.js";

/** One set of options may serve many lists of tools, so a name is missed only once this many have gone by. */
const ENOUGH_TOOLSETS = 50;

const watches = new WeakMap<RepairOptions, { readonly unoffered: Set<string>; toolsets: number }>();

function warn(options: RepairOptions, name: string, likely?: string): void {
  watches.get(options)?.unoffered.delete(name);
  const hint = likely === undefined ? "" : ` Did you mean "${neutralise(likely)}"?`;
  (options.onWarning ?? emitWarning)(
    `The toolOptions of "${neutralise(name)}" have had no effect: no tool of that name has been offered.${hint}`,
  );
}

/** Warns, once each, of the names in `toolOptions` that no list of tools has had so far. */
export function warnOfUnoffered(options: RepairOptions): void {
  for (const name of watches.get(options)?.unoffered ?? []) warn(options, name);
}

/** Notes a list of tools, and warns at once of a name in `toolOptions` that is a misspelling of one of them. */
export function noteOffered(options: RepairOptions, offered: readonly string[]): void {
  if (!options.toolOptions || offered.length === 0) return;
  const watch = watches.get(options) ?? { unoffered: new Set(Object.keys(options.toolOptions)), toolsets: 0 };
  watches.set(options, watch);
  for (const name of offered) watch.unoffered.delete(name);
  for (const name of watch.unoffered) {
    const likely = resolveName(name, offered, catalogueOf().nameModes)?.name;
    if (likely !== undefined && !Object.hasOwn(options.toolOptions, likely)) warn(options, name, likely);
  }
  if (++watch.toolsets === ENOUGH_TOOLSETS) warnOfUnoffered(options);
}
