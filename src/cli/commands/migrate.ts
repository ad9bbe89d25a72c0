import type { Command } from "commander";
import { type StoreFlags, withStoreFlag } from "../shared/flags.js";

interface MigrateFlags extends StoreFlags {
  readonly host?: string;
  readonly json?: boolean;
}

export function addMigrate(program: Command): void {
  withStoreFlag(program.command("migrate"))
    .description("add what a file store has learnt to the store named by --store, such as Redis")
    .argument("[folder]", "the file store, which is left as it is (default: toolcoach in your state folder)")
    .option("--host <name>", "file every profile under this host name")
    .option("--json", "print the result as JSON")
    .action(async (folder: string | undefined, flags: MigrateFlags) => {
      const { describeMigration, migrate } = await import("../migration.js");
      const migration = await migrate(folder, flags);
      console.log(flags.json ? JSON.stringify(migration) : describeMigration(migration));
    });
}
