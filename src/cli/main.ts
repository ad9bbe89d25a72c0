#!/usr/bin/env node
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { addExamples } from "./commands/examples.js";
import { addHealth } from "./commands/health.js";
import { addMcp } from "./commands/mcp.js";
import { addMigrate } from "./commands/migrate.js";
import { addModes } from "./commands/modes.js";
import { addProbe } from "./commands/probe.js";
import { addReplay } from "./commands/replay.js";
import { addRules } from "./commands/rules.js";
import { addRun } from "./commands/run.js";
import { addServe } from "./commands/serve.js";

const program = new Command("toolcoach")
  .description(manifest.description)
  .version(manifest.version)
  .showHelpAfterError("Add --help for usage.");

for (const add of [
  addRun,
  addHealth,
  addRules,
  addExamples,
  addModes,
  addReplay,
  addProbe,
  addServe,
  addMcp,
  addMigrate,
])
  add(program);

// A reader such as `head` that has seen enough is no error.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

try {
  await program.parseAsync();
} catch (error) {
  console.error(`toolcoach: ${error instanceof Error ? error.message : String(error)}`);
  process.exitCode = 1;
}
