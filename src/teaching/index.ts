export { advance, type RankedRule } from "./advance.js";
export { blockOf, isShown, type Lesson, lessonsFor } from "./block.js";
export { isRemoved, isSilenced, removeRule, restoreRule, silenceNote } from "./decisions.js";
export { isNoteDue, MAX_NOTES, noteLine } from "./notes.js";
export {
  completePolicy,
  DEFAULT_POLICY,
  type LessonCatalogue,
  lessonCatalogueOf,
  type Policy,
  policyOf,
} from "./policy.js";
export { afterParse, probeOf } from "./probe.js";
export { recentRate } from "./rates.js";
export { escalation, STUCK_AFTER } from "./recovery/escalation.js";
export { type FailureKind, failureOf, guidanceOn, hasFailed, type ToolOutcome } from "./recovery/guidance.js";
export { suspectNote, suspectsIn } from "./recovery/suspects.js";
export { promptBlock, type RuleStatus, rulesOf } from "./status.js";
export { type ArmCounts, TRIAL_CONFIDENCE, type Trial } from "./trial.js";
export { type Interval, wilson } from "./wilson.js";
