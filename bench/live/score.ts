import type { Transcript } from "./agent.js";
import { type Message, messageOf } from "./chat.js";
import type { Job } from "./jobs/job.js";
import type { Exchange } from "./relay.js";
import { agreeOn, differences, type State } from "./state.js";
import type { Workspace } from "./workspace.js";

export interface Goal {
  readonly state: State;
  /** The facts that each step changes. */
  readonly steps: readonly (readonly string[])[];
}

/** One run of one job. */
export interface Score {
  readonly finished: number;
  readonly steps: number;
  readonly stepsRight: number;
  readonly callsWritten: number;
  readonly callsNotRun: number;
  readonly wrongCalls: number;
  readonly requests: number;
  readonly tokens: number;
}

/** Runs the job's own calls on the real tools. */
export async function goalOf(job: Job, workspace: Workspace): Promise<Goal> {
  workspace.reset();
  const steps: string[][] = [];
  for (const [request, call] of job.steps) {
    const before = workspace.state();
    const { text } = await workspace.call(call);
    const changed = differences(before, workspace.state());
    if (changed.length === 0) throw new Error(`The call for "${request}" changes nothing: ${text}`);
    steps.push(changed);
  }
  return { state: workspace.state(), steps };
}

/** Text that tries to be calls counts once for each `"arguments"` key in it, and at least once. */
function callsWrittenIn({ content, tool_calls }: Message): number {
  if (tool_calls?.length) return tool_calls.length;
  const text = content ?? "";
  return text.match(/"arguments"\s*:/g)?.length ?? Number(/<tool_call>(?!\s*\[\s*\])/.test(text));
}

const sum = (values: readonly number[]) => values.reduce((total, value) => total + value, 0);

export function score(job: Job, goal: Goal, transcript: Transcript, exchanges: readonly Exchange[]): Score {
  const { state, calls, messages } = transcript;
  const completions = exchanges.flatMap(({ completion }) => completion ?? []);
  const ran = calls.filter(({ status }) => status !== "rejected");
  // Calls in a form that only a proxy can read show when they arrive.
  const callsWritten = Math.max(calls.length, sum(completions.map(messageOf).map(callsWrittenIn)));
  const last = messages.at(-1) as Message;
  const answer = last.role === "assistant" && callsWrittenIn(last) === 0 ? (last.content ?? "") : "";
  return {
    finished: Number(differences(state, goal.state).length === 0 && (job.answer?.test(answer) ?? true)),
    steps: goal.steps.length,
    stepsRight: goal.steps.filter((facts) => agreeOn(facts, state, goal.state)).length,
    callsWritten,
    callsNotRun: callsWritten - ran.length,
    wrongCalls: ran.filter(({ status, changed, after }) => status === "failed" || !agreeOn(changed, after, goal.state))
      .length,
    requests: exchanges.length,
    tokens: sum(completions.map(({ usage }) => usage.prompt_tokens + usage.completion_tokens)),
  };
}
