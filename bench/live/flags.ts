import { Command, InvalidArgumentError, Option } from "commander";
import { TOOLSETS } from "./jobs/index.js";

const ARMS = ["direct", "repair", "lessons"] as const;

export interface Flags {
  readonly url: string;
  readonly model: string;
  readonly mode: "native" | "tags";
  readonly arms: readonly (typeof ARMS)[number][];
  readonly proxy?: readonly (readonly [name: string, url: string])[];
  readonly relayPort: number;
  readonly toolsets: readonly string[];
  readonly tune?: boolean;
  readonly seeds: number;
  readonly learningSeeds: number;
  readonly temperature: number;
  readonly maxTokens: number;
  readonly parallel: number;
  readonly out: string;
}

const numberFrom =
  (least: number, pattern = /^\d+$/) =>
  (text: string) => {
    if (pattern.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Give a number from ${least} up.`);
  };

function addProxy(text: string, proxies: Flags["proxy"] = []): Flags["proxy"] {
  const [, name, url] = /^([\w-]+)=(https?:\/\/.+)$/.exec(text) ?? [];
  if (!name || !url) throw new InvalidArgumentError("Give NAME=URL.");
  if ([...ARMS, ...proxies.map(([taken]) => taken)].includes(name))
    throw new InvalidArgumentError(`Another arm is named ${name}.`);
  return [...proxies, [name, url]];
}

const someOf = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices).default(choices);

export function readFlags(): Flags {
  const toolsets = TOOLSETS.map(({ name }) => name);
  return new Command("npm run bench:live --")
    .description("Measure the jobs that a model finishes, with and without toolcoach. Run it again to resume.")
    .requiredOption("--url <url>", "an OpenAI-compatible base URL; its key goes in LIVE_API_KEY")
    .requiredOption("--model <name>", "the model's name on the server")
    .addOption(new Option("--mode <mode>", "how the model calls tools").choices(["native", "tags"]).default("native"))
    .addOption(someOf("--arms <names...>", "the arms to run", ARMS))
    .option("--proxy <name=url>", "one more arm: a running proxy whose upstream is the relay; repeatable", addProxy)
    .option("--relay-port <port>", "the relay's port on 127.0.0.1; 0 takes a free one", numberFrom(0), 0)
    .addOption(someOf("--toolsets <names...>", "the toolsets whose jobs run", toolsets))
    .option("--tune", "measure on the learning jobs, and leave the others unseen")
    .option("--seeds <count>", "runs of each job in each arm", numberFrom(1), 3)
    .option("--learning-seeds <count>", "runs of each learning job in each of two passes", numberFrom(1), 10)
    .option("--temperature <number>", "for sampling", numberFrom(0, /^\d+(\.\d+)?$/), 0.7)
    .option("--max-tokens <count>", "the longest reply", numberFrom(1), 256)
    .option("--parallel <count>", "jobs at a time", numberFrom(1), 1)
    .option("--out <folder>", "for the model's replies, the runs, the store and the report", ".cache/live")
    .parse()
    .opts<Flags>();
}
