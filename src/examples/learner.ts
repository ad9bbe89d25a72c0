import type { Example } from "../../prompts/examples/index.js";
import { render } from "../../prompts/index.js";
import { isRecord } from "../../registry/index.js";
import { memoryStore, type ProbeVerdict } from "../../store/index.js";
import { wrapFetch } from "../adapters/fetch/index.js";
import { createCoach, internalsOf } from "../coach/create-coach.js";
import type { CoachOptions } from "../coach/options.js";
import { parseNatively } from "../repair/syntax/native.js";
import type { Tool, ToolCall } from "../repair/types.js";
import { createRuntime } from "../runtime.js";
import { chatWith, type Upstream } from "../wire/client.js";
import type { Outcome } from "./comparison.js";
import type { Journal } from "./journal.js";
import { asksTheSame, type Sample } from "./sample.js";

/** The user's model, as their coach would handle it. */
export interface LearnerSetup {
  readonly upstream: Upstream;
  readonly options: CoachOptions;
  readonly probe: ProbeVerdict | undefined;
}

/** Puts one request to the model, with these examples added to its configured lessons. */
export type Learner = (sample: Sample, examples: readonly Example[]) => Promise<Outcome>;

/** The model's own section of the config file, with more examples. */
export function sectionWith({ upstream, options }: LearnerSetup, examples: readonly Example[]) {
  const section = options.models?.[upstream.model];
  return { [upstream.model]: { ...section, examples: [...(section?.examples ?? []), ...examples] } };
}

function outcomeOf(sample: Sample, [call, ...more]: readonly ToolCall[]): Outcome {
  if (!call) return "no-call";
  const given = parseNatively(String(call.arguments));
  const isRight = more.length === 0 && call.name === sample.tool.name && isRecord(given) && asksTheSame(sample, given);
  return isRight ? "right" : "wrong";
}

export function createLearner(setup: LearnerSetup, tools: readonly Tool[], journal: Journal): Learner {
  const { upstream, options, probe } = setup;
  const { url, model } = upstream;
  // Each coach would give the same warnings.
  const onWarning = createRuntime(undefined, options.onWarning).warn;
  let coachedFetch = fetch;
  const chat = chatWith(upstream, { fetch: (...request) => coachedFetch(...request) });

  /** Each request has a coach of its own, so that nothing learnt from one changes the next. */
  async function callsFor(request: string, models: CoachOptions["models"]): Promise<ToolCall[]> {
    const coach = createCoach({ ...options, models, onWarning, store: memoryStore(), eventLog: false });
    try {
      if (probe) await internalsOf(coach).setProbe({ model, endpoint: url.origin }, probe);
      // A retry would hide the fault that an example is to prevent.
      coachedFetch = wrapFetch(coach, { retries: 0 });
      const system = { role: "system", content: render("probe.system") };
      const reply = await chat([system, { role: "user", content: request }], tools);
      if (reply === "refused") {
        throw new Error(
          `${url.origin} takes no tools for ${model}. Run toolcoach probe first, to find a way that works.`,
        );
      }
      return reply.calls.map((call) => ({ name: call.name, arguments: call.arguments }));
    } finally {
      await coach.close();
    }
  }

  return async (sample, examples) => {
    const models = { ...options.models, ...sectionWith(setup, examples) };
    const question = [url, model, { ...options, models }, probe, tools, sample.request];
    return outcomeOf(sample, await journal.answer(question, () => callsFor(sample.request, models)));
  };
}
