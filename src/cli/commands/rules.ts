import { Argument, type Command } from "commander";
import type { DecisionName } from "../report/decide.js";
import type { ExportFlags } from "../report/export.js";
import { withReportFlags } from "../report/flags.js";

type Action = "show" | "export" | DecisionName;

const ACTIONS: readonly Action[] = ["show", "remove", "restore", "silence", "unsilence", "export"];

const EXAMPLES = `
Examples:
  toolcoach rules --model qwen                         its lessons, word for word
  toolcoach rules remove tool:edit --model qwen        keep that lesson out
  toolcoach rules silence nullOptionalDrop --all       stop that note for every model
  toolcoach rules export --model qwen > coach.json     what it has learnt, for --config`;

export function addRules(program: Command): void {
  withReportFlags(program.command("rules").description("show, export, remove or restore lessons, or silence a note"))
    .addArgument(new Argument("[action]", "what to do").choices(ACTIONS).default("show"))
    .argument("[subject]", "whose lesson or note to change: a mode, or tool:NAME")
    .option("--as <name>", "export under this model name or pattern")
    .option("--all", "change every model that matches")
    .addHelpText("after", EXAMPLES)
    .action(async (action: Action, subject: string | undefined, flags: ExportFlags) => {
      if (flags.as !== undefined && action !== "export") throw new Error("--as goes with rules export.");
      if (action === "show" || action === "export") {
        if (subject !== undefined) throw new Error(`rules ${action} takes no mode. To pick a model, use --model NAME.`);
        if (action === "export") return (await import("../report/export.js")).exportRules(flags);
        return (await import("../report/rules.js")).showRules(flags);
      }
      if (subject === undefined)
        throw new Error(`Name the mode or the tool, as in: toolcoach rules ${action} tool:edit`);
      return (await import("../report/decide.js")).decide(action, subject, flags);
    });
}
