import type { Command } from "commander";
import type { ExamplesFlags } from "../examples.js";
import { withCoachFlags } from "../shared/flags.js";
import { wholeNumber } from "../shared/whole-number.js";

export function addExamples(program: Command): void {
  withCoachFlags(program.command("examples"))
    .description("have worked examples written for your tools, and test them on your model")
    .usage("[options] (--tools <file> | -- <command...>)")
    .argument("[command...]", "the command of a stdio MCP server that has the tools")
    .requiredOption("--upstream <url>", "the base URL of a Chat Completions API; its key goes in TOOLCOACH_API_KEY")
    .requiredOption("--model <name>", "the model to teach")
    .option("--tools <file>", "a JSON file of tools, as MCP, OpenAI or Anthropic list them")
    .option("--writer-model <name>", "the model that writes (default: --model)")
    .option("--writer-upstream <url>", "its API; its key goes in TOOLCOACH_WRITER_API_KEY (default: --upstream)")
    .option("--requests <count>", "the least number of test requests", wholeNumber(40, 1000), 40)
    .option("--journal <file>", "where answers are kept, so that a run can resume", "toolcoach-examples.jsonl")
    .option("--timeout <seconds>", "how long to wait for each answer", wholeNumber(1, 300), 120)
    .action(async (argv: string[], flags: ExamplesFlags) => (await import("../examples.js")).runExamples(argv, flags));
}
