import { type Coach, type CoachOptions, createCoach } from "../../coach/index.js";
import type { CoachFlags } from "./flags.js";
import { loadModes } from "./load-modes.js";
import { printWarning, storeOption } from "./open-store.js";

/** The options of `--config` and `--modes`. Touches no store. */
export async function configuredOptions({ config, modes }: CoachFlags): Promise<CoachOptions> {
  const configured = config === undefined ? {} : await (await import("./config.js")).readConfig(config);
  return { ...configured, modes: await loadModes(modes), onWarning: printWarning };
}

/** The caller closes it. An override that is undefined, as from a flag that was not given, leaves the config alone. */
export async function openCoach(flags: CoachFlags, overrides: CoachOptions = {}): Promise<Coach> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const configured = await configuredOptions(flags);
  const store = overrides.store ?? (await storeOption(flags));
  return createCoach({ ...configured, ...Object.fromEntries(given), store });
}
