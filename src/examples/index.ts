import type { Example } from "../../prompts/examples/index.js";
import { render } from "../../prompts/index.js";
import { settingsOf } from "../coach/options.js";
import { createToolset } from "../repair/toolset.js";
import type { Tool } from "../repair/types.js";
import { distinctiveStrings, isNameOf, misfitOf } from "../teaching/index.js";
import type { Upstream } from "../wire/client.js";
import { type Outcome, type Pair, type Verdict, verdictOf } from "./comparison.js";
import type { Journal } from "./journal.js";
import { createLearner, type LearnerSetup } from "./learner.js";
import { describeAnswer, describePlan, describeReply, describeShortfall, type Stage } from "./progress.js";
import { type Sample, valuesOf } from "./sample.js";
import { planFor, writeSamples } from "./write-samples.js";
import { createWriter } from "./writer.js";

export interface ExamplesJob {
  readonly tools: readonly Tool[];
  readonly writer: Upstream;
  readonly learner: LearnerSetup;
  readonly leastTests: number;
  readonly journal: Journal;
  readonly onProgress: (line: string) => void;
}

export interface ExamplesResult {
  /** Absent when the learner found no tool hard: there are then no examples, and nothing was compared. */
  readonly verdict?: Verdict;
  readonly examples: readonly Example[];
  readonly pairs: readonly Pair[];
  /** The tools for which the writer made no test. */
  readonly untested: readonly string[];
}

/**
 * The best example has a string by which a copy of it is known. Models copy its habits too, so it then has the fewest
 * optional fields.
 */
function exampleFrom(missed: readonly Sample[]): Example | undefined {
  const distinctive = (sample: Sample) => Number(distinctiveStrings(sample, sample.tool).length > 0);
  const optional = (sample: Sample) => valuesOf(sample).filter((value) => value.optional).length;
  const [best] = missed.toSorted((a, b) => distinctive(b) - distinctive(a) || optional(a) - optional(b));
  return (
    best && { tool: best.tool.name, request: best.request, arguments: best.arguments, result: render("writer.result") }
  );
}

/** Has examples written for the tools that the learner finds hard, and tests them on other requests. Runs no tool. */
export async function makeExamples(job: ExamplesJob): Promise<ExamplesResult> {
  const { tools, leastTests, journal, onProgress } = job;
  const toolset = createToolset(tools, { onWarning: job.learner.options.onWarning });
  const { rules, forModel } = settingsOf(job.learner.options);
  if (!rules)
    throw new Error("Lessons are turned off, by `enabled`, `rules` or their variables, so no example would be shown.");
  const plan = planFor(tools.length, leastTests);
  onProgress(describePlan(plan, tools.length));

  const written = await writeSamples(createWriter(job.writer, toolset, journal), tools, plan, (...answer) =>
    onProgress(describeAnswer(plan, ...answer)),
  );
  const tests = written.flatMap((each) => each.tests);
  if (tests.length < leastTests) throw new Error(describeShortfall(written, leastTests));
  const untested = written.filter((each) => each.tests.length === 0).map(({ tool }) => tool.name);

  const learner = createLearner(job.learner, tools, journal);
  async function put(stage: Stage, samples: readonly Sample[], examples: readonly Example[]): Promise<Outcome[]> {
    const outcomes: Outcome[] = [];
    for (const sample of samples) {
      const outcome = await learner(sample, examples);
      onProgress(describeReply(stage, outcomes.push(outcome), samples.length, sample.tool, outcome));
    }
    return outcomes;
  }

  const { examples: configured = [] } = forModel(job.learner.upstream.model);
  const hasOwn = ({ name }: Tool) =>
    configured.some((own) => isNameOf(name, own.tool) && !misfitOf(toolset, name, own));
  const screening = written.flatMap((each) => (each.tests.length === 0 || hasOwn(each.tool) ? [] : each.screening));
  const screened = await put("screen", screening, []);
  const missed = screening.filter((_, index) => screened[index] !== "right");
  const examples = tools.flatMap((tool) => exampleFrom(missed.filter((sample) => sample.tool === tool)) ?? []);
  if (examples.length === 0) return { examples, pairs: [], untested };

  const without = await put("without", tests, []);
  const taught = await put("with", tests, examples);
  const pairs = tests.map(
    ({ tool }, index) => ({ tool: tool.name, without: without[index], with: taught[index] }) as Pair,
  );
  return { verdict: verdictOf(pairs, examples), examples, pairs, untested };
}
