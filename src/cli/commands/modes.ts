import type { Command } from "commander";

export function addModes(program: Command): void {
  program.command("modes");
}
