import { Argument, type Command } from "commander";
import type { DecisionName } from "../report/decide.js";
import { type ReportFlags, withReportFlags } from "../report/flags.js";

type Action = "show" | DecisionName;

const ACTIONS: readonly Action[] = ["show", "remove", "restore", "silence", "unsilence"];

const EXAMPLES = `
Examples:
  toolcoach rules --model qwen                            the exact block in its system prompt
  toolcoach rules remove numberFromString --model qwen    keep that rule out until it is restored
  toolcoach rules silence nullOptionalDrop --all          stop that note for every model in the store`;

export function addRules(program: Command): void {
  withReportFlags(program.command("rules").description("show, remove or restore rules, or silence a note"))
    .addArgument(new Argument("[action]", "what to do").choices(ACTIONS).default("show"))
    .argument("[mode]", "the mode whose rule or note to change")
    .option("--all", "change every model that matches")
    .addHelpText("after", EXAMPLES)
    .action(async (action: Action, mode: string | undefined, flags: ReportFlags) => {
      if (action === "show") {
        if (mode !== undefined) throw new Error("rules show takes no mode. To pick a model, use --model NAME.");
        return (await import("../report/rules.js")).showRules(flags);
      }
      if (mode === undefined) throw new Error(`Name the mode, as in: toolcoach rules ${action} numberFromString`);
      return (await import("../report/decide.js")).decide(action, mode, flags);
    });
}
