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
  return command.option("--modes <file>", "an ES module whose default export is a list of your own modes");
}

export function withRecordFlag(command: Command): Command {
  return command.option("--record <file>", "write faulty calls, with their values and tools, for toolcoach replay");
}

/** Adds `--store`, `--config` and `--modes`. */
export function withCoachFlags(command: Command): Command {
  return withModesFlag(withStoreFlag(command).option("--config <file>", "a JSON file of coach options"));
}
