import { Command, InvalidArgumentError, Option } from "commander";
import { MODES, type Mode } from "./arms.js";

export interface Flags {
  readonly tasks: string;
  readonly tools?: string;
  readonly model: string;
  readonly url?: string;
  readonly gguf?: string;
  readonly mode: Mode;
  readonly half: "report" | "tune";
  readonly learn: number;
  readonly measure: number;
  readonly length: number;
  readonly maxCalls?: number;
  readonly distractors: boolean;
  readonly seed: number;
  readonly temperature: number;
  readonly maxTokens: number;
  readonly jobs: number;
  readonly out: string;
}

const numberFrom =
  (least: number, pattern = /^\d+$/) =>
  (text: string) => {
    if (pattern.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} up.`);
  };

export function readFlags(): Flags {
  return new Command("npm run bench:live --")
    .description("Measure repair, notes and rules on a live model. Run it again to resume.")
    .requiredOption("--tasks <file>", "JSON lines of { id, prompt, tools, truth }")
    .option("--tools <file>", "JSON lines of the tools that tasks name by id")
    .requiredOption("--model <name>", "the model's name on the server")
    .addOption(
      new Option("--url <url>", "an OpenAI-compatible base URL; its key goes in LIVE_API_KEY").conflicts("gguf"),
    )
    .option("--gguf <file>", "start llama-server on this model, and stop it afterwards")
    .addOption(new Option("--mode <mode>", "how the model calls tools").choices(MODES).default("native"))
    .addOption(
      new Option("--half <half>", "the half of the tasks to measure").choices(["report", "tune"]).default("report"),
    )
    .option("--learn <count>", "conversations of the tuning half from which rules are learnt", numberFrom(0), 20)
    .option("--measure <count>", "conversations to measure, at most", numberFrom(0), 50)
    .option("--length <count>", "tasks in a conversation", numberFrom(1), 4)
    .option("--max-calls <count>", "leave out tasks that need more calls than this", numberFrom(1))
    .option("--no-distractors", "offer only the tools that a conversation needs")
    .option("--seed <number>", "for the order of tasks and for sampling", numberFrom(0), 1)
    .option("--temperature <number>", "for sampling", numberFrom(0, /^\d+(\.\d+)?$/), 0.7)
    .option("--max-tokens <count>", "the longest reply", numberFrom(1), 320)
    .option("--jobs <count>", "conversations at a time", numberFrom(1), 1)
    .option("--out <folder>", "for the model's replies, the report and the faults", ".cache/live")
    .parse()
    .opts<Flags>();
}
