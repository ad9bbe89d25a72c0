import { type Command, Option } from "commander";

// Every run of the command loads this file, so it imports nothing heavy. `open.ts` acts on the flags.

export interface StoreFlags {
  readonly store?: string | undefined;
}

export interface CoachFlags extends StoreFlags {
  readonly config?: string | undefined;
  readonly modes?: string | undefined;
  readonly record?: string | undefined;
}

export function withStoreFlag(command: Command): Command {
  const description = "a folder or a redis:// URL (default: toolcoach in your state folder)";
  return command.addOption(new Option("--store <location>", description).env("TOOLCOACH_STORE"));
}

export function withModesFlag(command: Command): Command {
  const description = "an ES module whose default export is a list of your own modes";
  return command.addOption(new Option("--modes <file>", description).env("TOOLCOACH_MODES"));
}

export function withRecordFlag(command: Command): Command {
  return command.option("--record <file>", "write faulty calls, with their values and tools, for toolcoach replay");
}

/** Adds `--store`, `--config` and `--modes`. */
export function withCoachFlags(command: Command): Command {
  const config = new Option("--config <file>", "a JSON file of settings").env("TOOLCOACH_CONFIG");
  return withModesFlag(withStoreFlag(command).addOption(config));
}
