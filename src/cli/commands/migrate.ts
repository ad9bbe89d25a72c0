import type { Command } from "commander";

export function addMigrate(program: Command): void {
  program.command("migrate");
}
