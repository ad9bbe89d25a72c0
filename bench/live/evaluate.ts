import { runAgent, type Sampling, type Transcript } from "./agent.js";
import type { Arm } from "./arms.js";
import { chatClient } from "./chat.js";
import { numberFor } from "./digest.js";
import type { Job, Toolset } from "./jobs/job.js";
import type { Exchange, Relay } from "./relay.js";
import { goalOf, type Score, score } from "./score.js";
import { openWorkspace } from "./workspace.js";

export interface Setup {
  readonly relay: Relay;
  readonly sampling: Omit<Sampling, "seed">;
  /** Each job runs once in each round, with a seed of that round's. */
  readonly rounds: readonly number[];
  readonly parallel: number;
  readonly scratch: string;
}

export interface Run {
  readonly arm: string;
  readonly toolset: string;
  readonly job: Job;
  readonly score: Score;
  readonly transcript: Transcript;
  readonly exchanges: readonly Exchange[];
}

/** Runs all of a toolset's jobs in one arm. They share a prefix, which the server can keep cached. */
export async function runJobs(toolset: Toolset, arm: Arm, setup: Setup, onRun: (run: Run) => void): Promise<void> {
  const plan = toolset.jobs.flatMap((job) =>
    setup.rounds.map((round) => ({ job, seed: numberFor(`${round} ${job.prompt}`) })),
  );
  const queue = plan.values();
  async function worker() {
    const workspace = await openWorkspace(toolset, setup.scratch);
    for (const { job, seed } of queue) {
      const goal = await goalOf(job, workspace);
      const [transcript, exchanges] = await setup.relay.record(seed, () =>
        arm.serve((url) => runAgent(job, workspace, chatClient(url), { ...setup.sampling, seed })),
      );
      const result = score(job, goal, transcript, exchanges);
      onRun({ arm: arm.name, toolset: toolset.name, job, score: result, transcript, exchanges });
    }
    await workspace.close();
  }
  await Promise.all(Array.from({ length: Math.min(setup.parallel, plan.length) }, worker));
}
