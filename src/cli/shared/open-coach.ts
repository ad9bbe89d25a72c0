import { internalsOf } from "../../coach/create-coach.js";
import { type Coach, type CoachOptions, createCoach } from "../../coach/index.js";
import { openRecorder, RECORDING_MIB } from "../../replay/recorder.js";
import type { CoachFlags } from "./flags.js";
import { loadModes } from "./load-modes.js";
import { printWarning, storeOption } from "./open-store.js";

/** The options of `--config` and `--modes`. Touches no store. */
export async function configuredOptions({ config, modes }: CoachFlags): Promise<CoachOptions> {
  const configured = config ? await (await import("./config.js")).readConfig(config) : {};
  return { ...configured, modes: await loadModes(modes), onWarning: printWarning };
}

async function recordTo(file: string, coach: Coach): Promise<void> {
  const internals = internalsOf(coach);
  internals.onFaultyCall = await openRecorder(file, internals.warn);
  const bound = `At ${RECORDING_MIB} MiB it becomes ${file}.1.`;
  console.error(`toolcoach: recording faulty calls to ${file}, with their values, which may be private. ${bound}`);
}

/** The caller closes it. An override that is undefined, as from a flag that was not given, leaves the config alone. */
export async function openCoach(flags: CoachFlags, overrides: CoachOptions = {}): Promise<Coach> {
  const given = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const configured = await configuredOptions(flags);
  const store = overrides.store ?? (await storeOption(flags));
  const coach = createCoach({ ...configured, ...Object.fromEntries(given), store });
  if (flags.record !== undefined) await recordTo(flags.record, coach);
  return coach;
}
