import type { Tool } from "../repair/types.js";
import type { Sample } from "./sample.js";
import { faultOf, type SampleFault } from "./sample-faults.js";
import type { Writer } from "./writer.js";

/** Requests for each tool that show whether the learner finds it hard. */
const SCREENING_PER_TOOL = 4;
const ATTEMPTS_PER_SAMPLE = 5;
/** After so many refused answers in a row, the other tools make up for this one. */
const MOST_FAULTS_IN_A_ROW = 12;

/** How many requests of each kind a run makes. */
export interface Plan {
  readonly screening: number;
  readonly tests: number;
  readonly mostAttempts: number;
}

export function planFor(toolCount: number, leastTests: number): Plan {
  const screening = toolCount * SCREENING_PER_TOOL;
  const tests = toolCount * Math.ceil(leastTests / toolCount);
  return { screening, tests, mostAttempts: (screening + tests) * ATTEMPTS_PER_SAMPLE };
}

/** What the writer made for one tool. No test is ever shown as an example. */
export interface Written {
  readonly tool: Tool;
  readonly screening: Sample[];
  readonly tests: Sample[];
  readonly faults: SampleFault[];
}

export async function writeSamples(
  writer: Writer,
  tools: readonly Tool[],
  plan: Plan,
  onAnswer: (tool: Tool, accepted: number, fault: SampleFault | undefined) => void,
): Promise<Written[]> {
  const written = tools.map((tool): Written => ({ tool, screening: [], tests: [], faults: [] }));
  const accepted: Sample[] = [];
  let attemptsLeft = plan.mostAttempts;

  /** False when the writer gave no usable answer. */
  async function addOne({ tool, screening, tests, faults }: Written): Promise<boolean> {
    for (let failed = 0; failed < MOST_FAULTS_IN_A_ROW && attemptsLeft-- > 0; failed++) {
      const attempt = screening.length + tests.length + faults.length;
      const answer = await writer(tool, attempt, failed > 0 ? faults.at(-1) : undefined);
      const checked = typeof answer === "string" ? answer : (faultOf(answer, accepted) ?? answer);
      if (typeof checked !== "string") {
        (screening.length < SCREENING_PER_TOOL ? screening : tests).push(checked);
        onAnswer(tool, accepted.push(checked), undefined);
        return true;
      }
      faults.push(checked);
      onAnswer(tool, accepted.length, checked);
    }
    return false;
  }

  const missing = () => written.reduce((rest, { tests }) => rest - tests.length, plan.tests);
  const open = new Set(written);
  while (open.size > 0 && missing() > 0) {
    const share = Math.ceil(missing() / open.size);
    // A tool at a time, so that the server can keep the prompt's prefix cached.
    for (const each of open) {
      const goal = each.tests.length + Math.min(share, missing());
      while (open.has(each) && each.tests.length < goal) if (!(await addOne(each))) open.delete(each);
    }
  }
  return written;
}
