import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileStore } from "../../store/file/index.js";
import { gatewayArm, urlArm } from "./arms.js";
import { chatClient } from "./chat.js";
import { type Run, runJobs } from "./evaluate.js";
import { type Flags, readFlags } from "./flags.js";
import { TOOLSETS } from "./jobs/index.js";
import { memoised } from "./memo.js";
import { startRelay } from "./relay.js";
import { report } from "./report.js";
import { withTaggedCalls } from "./tags.js";

function modelFrom({ url, mode, out }: Flags) {
  const key = process.env.LIVE_API_KEY;
  const model = memoised(chatClient(url, key ? { authorization: `Bearer ${key}` } : {}), join(out, "replies"));
  return mode === "tags" ? withTaggedCalls(model) : model;
}

const range = (start: number, length: number) => Array.from({ length }, (_, index) => start + index);

async function evaluate(flags: Flags): Promise<string> {
  const { model, temperature, seeds, learningSeeds, out } = flags;
  const scratch = mkdtempSync(join(tmpdir(), "toolcoach-live-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true, maxRetries: 3 }));
  const storeFolder = join(out, "learnt-store");
  rmSync(storeFolder, { recursive: true, force: true });
  mkdirSync(storeFolder, { recursive: true });
  writeFileSync(join(out, "runs.jsonl"), "");

  const relay = await startRelay(modelFrom(flags), flags.relayPort);
  const sampling = { model, temperature, max_tokens: flags.maxTokens };
  const setup = { relay, sampling, rounds: range(0, seeds), parallel: flags.parallel, scratch };
  const gateway = { upstream: relay.url, store: fileStore(storeFolder), learns: false };

  const runs: Run[] = [];
  function keep(run: Run) {
    const { arm, toolset, job, score, transcript, exchanges } = run;
    const { messages, httpError } = transcript;
    const record = { arm, toolset, kind: job.kind, prompt: job.prompt, score, messages, httpError, exchanges };
    appendFileSync(join(out, "runs.jsonl"), `${JSON.stringify(record)}\n`);
    console.error(
      `${Math.round(process.uptime())} s, ${arm}, ${score.finished ? "finished" : "failed"}: ${job.prompt}`,
    );
    runs.push(run);
  }
  const toolsetsWith = (learning: boolean) =>
    TOOLSETS.filter(({ name }) => flags.toolsets.includes(name)).map((toolset) => ({
      ...toolset,
      jobs: toolset.jobs.filter(({ kind }) => (kind === "learning") === learning),
    }));

  // The second pass meets the faults that show only once the first lessons are in place.
  const passes = flags.arms.some((name) => name !== "direct") ? (["repair", "lessons"] as const) : [];
  for (const [pass, name] of passes.entries()) {
    const arm = await gatewayArm(name, { ...gateway, learns: true });
    const rounds = range(pass * learningSeeds, learningSeeds);
    for (const toolset of toolsetsWith(true)) await runJobs(toolset, arm, { ...setup, rounds }, keep);
  }

  const arms = await Promise.all([
    ...flags.arms.map((name) => (name === "direct" ? urlArm(name, relay.url) : gatewayArm(name, gateway))),
    ...(flags.proxy ?? []).map(([name, url]) => urlArm(name, url)),
  ]);
  const title = `${model}, ${flags.mode} mode, temperature ${temperature}, ${seeds} seeds a job.`;
  const names = arms.map(({ name }) => name);
  for (const toolset of toolsetsWith(flags.tune === true)) {
    for (const arm of arms) await runJobs(toolset, arm, setup, keep);
    writeFileSync(join(out, "report.md"), report(title, names, runs));
  }
  return report(title, names, runs);
}

// A kill switch left in the shell would change the gateway's arms.
for (const name of Object.keys(process.env)) if (name.startsWith("TOOLCOACH_")) delete process.env[name];
// Exiting, rather than dying, stops the servers that were started.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
try {
  process.stdout.write(await evaluate(readFlags()), () => process.exit(0));
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exit(1);
}
