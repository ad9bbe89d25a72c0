import type { Command } from "commander";
import type { ModeRow } from "../../repair/mode-rows.js";
import { withModesFlag } from "../shared/flags.js";

function details({ name, step, summary, evidence, example, rules }: ModeRow): string {
  const facts = [
    ["Step", step],
    ...(evidence ? [["Only if", evidence]] : []),
    ...(example
      ? [
          ["Sent", example.sent],
          ["Runs as", example.ran],
        ]
      : []),
    ...rules.map((rule, index) => [index === 0 ? "Rule" : "Rule 2", rule]),
  ];
  return [`${name}: ${summary}`, ...facts.map(([label = "", text]) => `  ${label.padEnd(9)}${text}`)].join("\n");
}

function overview(rows: readonly ModeRow[]): string {
  const width = Math.max(...rows.map(({ name }) => name.length)) + 2;
  const lines = rows.map(({ name, summary }) => name.padEnd(width) + summary);
  return [...lines, "", "For one mode's example and rule: toolcoach modes NAME"].join("\n");
}

export function addModes(program: Command): void {
  withModesFlag(program.command("modes"))
    .description("list the repair modes")
    .argument("[name]", "show one mode with its example and its rule")
    .option("--json", "print data instead of text")
    // Accepted like everywhere else, so that a script can pass the same flags to each command.
    .option("--store <location>", "has no effect here")
    .action(async (name: string | undefined, flags: { json?: boolean; modes?: string }) => {
      const [{ modeRows }, { loadModes }] = await Promise.all([
        import("../../repair/mode-rows.js"),
        import("../shared/load-modes.js"),
      ]);
      const rows = modeRows(await loadModes(flags.modes)).filter((row) => name === undefined || row.name === name);
      if (rows.length === 0) throw new Error(`There is no mode called ${name}. \`toolcoach modes\` lists them.`);
      if (flags.json) console.log(JSON.stringify(rows, undefined, 2));
      else console.log(name === undefined ? overview(rows) : rows.map(details).join("\n"));
    });
}
