import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chatClient } from "./chat.js";
import { evaluate, type Plan } from "./evaluate.js";
import { type Flags, readFlags } from "./flags.js";
import { memoised } from "./memo.js";
import { startRelay } from "./relay.js";
import { report } from "./report.js";
import { startService } from "./service.js";
import { withTaggedCalls } from "./tags.js";
import { deal, halfOf, readTasks, withoutDistractors } from "./tasks.js";

const CONTEXT_TOKENS = 4096;

function planFrom(flags: Flags): Plan {
  const tasks = readTasks(flags.tasks, flags.tools)
    .filter(({ truth }) => truth.length <= (flags.maxCalls ?? Infinity))
    .map((task) => (flags.distractors ? task : withoutDistractors(task)));
  const half = (name: Flags["half"]) =>
    deal(
      tasks.filter((task) => halfOf(task) === name),
      flags.length,
      flags.seed,
    );
  const tuning = half("tune");
  const learn = tuning.splice(0, flags.learn);
  const measurable = flags.half === "tune" ? tuning : half("report");
  if (measurable.length === 0)
    throw new Error(`${flags.tasks} has too few tasks for a conversation of ${flags.length} to measure.`);
  return { learn, measure: measurable.slice(0, flags.measure), jobs: flags.jobs };
}

async function serverUrl({ url, gguf, jobs }: Flags): Promise<string> {
  if (url) return url;
  if (!gguf) throw new Error("Give --url for a running server, or --gguf to start one.");
  const args = [
    "--model",
    gguf,
    "--host",
    "127.0.0.1",
    "--port",
    "0",
    "--parallel",
    jobs,
    "--ctx-size",
    jobs * CONTEXT_TOKENS,
  ];
  return (await startService("llama-server", args.map(String), /listening on (http:\/\/[\d.:]+)/)).url;
}

async function run(flags: Flags): Promise<void> {
  const plan = planFrom(flags);
  const key = process.env.LIVE_API_KEY;
  const client = chatClient(await serverUrl(flags), key ? { authorization: `Bearer ${key}` } : {});
  const remembered = memoised(client, join(flags.out, "replies"));

  const scratch = mkdtempSync(join(tmpdir(), "toolcoach-live-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  const learnt = join(scratch, "learnt");
  const outputOf = (name: string) => join(flags.out, `${flags.mode}-${flags.half}-${name}`);
  for (const folder of [learnt, flags.out]) mkdirSync(folder, { recursive: true });
  writeFileSync(outputOf("faults.jsonl"), "");

  const model = flags.mode === "tags" ? withTaggedCalls(remembered) : remembered;
  const rig = { model, mode: flags.mode, sampling: flags, relay: await startRelay(), scratch, learnt };
  const title = `${flags.model}, ${flags.mode} mode, ${flags.half} half, temperature ${flags.temperature}, seed ${flags.seed}.`;
  const results = await evaluate(rig, plan, {
    progress: (line) => console.error(`${Math.round(process.uptime())} s: ${line}`),
    fault: (record) => appendFileSync(outputOf("faults.jsonl"), `${JSON.stringify(record)}\n`),
    results: (soFar) => writeFileSync(outputOf("report.md"), report(title, soFar)),
  });
  await new Promise((resolve) => process.stdout.write(report(title, results), resolve));
}

// Exiting, rather than dying, stops the servers that were started.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
try {
  await run(readFlags());
  process.exit(0);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
