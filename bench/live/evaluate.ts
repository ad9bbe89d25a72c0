import { createCoach } from "../../src/index.js";
import { ARMS, type Arm, learnFrom, playArm, type Rig } from "./arms.js";
import { messageOf } from "./chat.js";
import { type PlayedTask, type Score, score } from "./play.js";
import { compareRecovery, type Recovery } from "./recovery.js";
import type { Conversation } from "./tasks.js";

export interface Plan {
  readonly learn: readonly Conversation[];
  readonly measure: readonly Conversation[];
  readonly jobs: number;
}

/** One conversation in all four arms. */
export interface Measured {
  readonly scores: Readonly<Record<Arm, readonly Score[]>>;
  readonly recoveries: readonly Recovery[];
}

export interface LearntMode {
  readonly mode: string;
  readonly fired: number;
  readonly rule: string;
}

export interface Results {
  readonly learntFrom: number;
  readonly modes: readonly LearntMode[];
  /** Only conversations that ended in every arm, so that a partial run is still paired. */
  readonly measured: readonly Measured[];
}

export interface Observer {
  progress(line: string): void;
  /** Gets each task whose first reply held an invalid call. */
  fault(record: object): void;
  results(soFar: Results): void;
}

async function inParallel<T>(items: readonly T[], jobs: number, work: (item: T, index: number) => Promise<void>) {
  const queue = items.entries();
  const worker = async () => {
    for (const [index, item] of queue) await work(item, index);
  };
  await Promise.all(Array.from({ length: jobs }, worker));
}

async function modesIn(store: string): Promise<LearntMode[]> {
  const coach = createCoach({ store });
  const { models } = await coach.health();
  await coach.close();
  return models.flatMap(({ modes }) =>
    modes.filter(({ fired }) => fired > 0).map(({ mode, fired, rule }) => ({ mode, fired, rule })),
  );
}

export async function evaluate(rig: Rig, plan: Plan, observer: Observer): Promise<Results> {
  const textIsProtocol = rig.mode === "protocol";
  function scored(played: readonly PlayedTask[], conversation: Conversation, arm: string): Score[] {
    return played.map((task) => {
      const result = score(task, conversation, textIsProtocol);
      if (result.valid < result.calls) {
        const replies = task.exchanges.map(({ completion }) => messageOf(completion));
        const told = task.exchanges.slice(1).map(({ request }) => request.messages.at(-1)?.content);
        observer.fault({ task: task.task.id, arm, replies, told, ran: task.ran, solved: result.solved });
      }
      return result;
    });
  }
  const faults = (scores: readonly Score[]) => scores.reduce((sum, { calls, valid }) => sum + calls - valid, 0);

  let learntFrom = 0;
  await inParallel(plan.learn, plan.jobs, async (conversation) => {
    const scores = scored(await learnFrom(rig, conversation), conversation, "learning");
    observer.progress(`learnt ${++learntFrom}/${plan.learn.length}, invalid calls: ${faults(scores)}`);
  });
  const modes = await modesIn(rig.learnt);

  // Kept in the plan's order, so that the report does not depend on which conversation ended first.
  const slots: (Measured | undefined)[] = [];
  const soFar = (): Results => ({ learntFrom, modes, measured: slots.filter((slot) => slot !== undefined) });
  observer.results(soFar());
  await inParallel(plan.measure, plan.jobs, async (conversation, index) => {
    const scores: Record<Arm, Score[]> = { bare: [], repair: [], notes: [], rules: [] };
    const recoveries: Recovery[] = [];
    for (const arm of ARMS) {
      const played = await playArm(rig, conversation, arm);
      scores[arm] = scored(played, conversation, arm);
      for (const task of arm === "repair" ? played : []) {
        const recovery = await compareRecovery(task, conversation, rig.model, textIsProtocol);
        if (recovery) recoveries.push(recovery);
      }
    }
    slots[index] = { scores, recoveries };
    const byArm = ARMS.map((arm) => `${arm} ${faults(scores[arm])}`).join(", ");
    observer.progress(`measured ${soFar().measured.length}/${plan.measure.length}, invalid calls: ${byArm}`);
    observer.results(soFar());
  });
  return soFar();
}
