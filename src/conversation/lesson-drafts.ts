import { isDeepStrictEqual } from "node:util";
import { recordOf, revise, rowOf } from "../../store/index.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { subjectOf } from "../counters/tally.js";
import { createToolset } from "../repair/toolset.js";
import type { KnownTool } from "../repair/types.js";
import { lessonRecordOf, toolLesson } from "../teaching/index.js";
import type { Context } from "./context.js";

/** Reports have no schemas, so a tool's lesson is put into words for them after a fault, while the tool is at hand. */
export class LessonDrafts {
  readonly #tools = new Set<KnownTool>();

  constructor(
    private readonly context: Context,
    private readonly cache: ProfileCache,
  ) {}

  /** The work is left to the next flush, off the call's path. */
  draftLater(tool: KnownTool): void {
    const { fired = 0 } = rowOf(this.cache.profile, "mode", subjectOf(tool.name));
    if (fired < this.context.settings.policy.graduateAfter) return;
    this.context.counters.postLater(this);
    this.#tools.add(tool);
  }

  post(): void {
    const { cache, context } = this;
    const rules = context.reviewRules(cache);
    for (const tool of this.#tools) {
      const subject = subjectOf(tool.name);
      const rule = rules.find((ranked) => ranked.subject === subject)?.rule;
      const known = recordOf(cache.profile, "lesson", subject)?.value;
      // The form in which an example was shown is the one on trial. A sentence follows the faults.
      if (!rule || known?.configured || (known?.shown && known.example)) continue;
      const toolset = createToolset([{ name: tool.name, inputSchema: tool.jsonSchema }], {
        modes: context.repairOptions.modes,
      });
      const lesson = toolLesson({ profile: cache.profile, toolset, now: context.now() }, tool, rule);
      const draft = lessonRecordOf(lesson, { turns: true });
      if (!isDeepStrictEqual([draft.line, draft.sentence, draft.form], [known?.line, known?.sentence, known?.form])) {
        cache.revise(revise(cache.profile, "lesson", subject, draft));
      }
    }
    this.#tools.clear();
  }
}
