import type { Command } from "commander";

export function addHealth(program: Command): void {
  program.command("health");
}
