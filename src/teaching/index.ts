export { advance, type RankedRule } from "./advance.js";
export { chooseLessons, inFixedOrder } from "./choose.js";
export { type ConfiguredLessons, configuredLessons, toolLesson } from "./compose.js";
export { isRemoved, isSilenced, removeRule, restoreRule, silenceNote } from "./decisions.js";
export { bouncedAsCopy, distinctiveStrings, heldIn, isNameOf, misfitOf } from "./examples.js";
export { type CostlyFault, costlyFaultsIn, isIdentifier, isLostTurn, isTeachable, type LostTurn } from "./faults.js";
export {
  charactersIn,
  type ExampleTurns,
  isShown,
  type Lesson,
  lessonRecordOf,
  type Places,
  type Teaching,
  teachingOf,
  tokensIn,
  withLessons,
} from "./lesson.js";
export { likelyMeanings, likelyTool } from "./meanings.js";
export { isNoteDue, leakedMarkupNote, MAX_NOTES, noteLine, noteLines, notesBefore, toolNote } from "./notes.js";
export { completePolicy, type LessonCatalogue, lessonCatalogueOf, type Policy, policyOf } from "./policy.js";
export { afterParse, probeOf } from "./probe.js";
export { escalation, STUCK_AFTER } from "./recovery/escalation.js";
export { type FailureKind, failureOf, guidanceOn, hasFailed, type ToolOutcome } from "./recovery/guidance.js";
export { learntSection } from "./section.js";
export { type LessonStatus, lessonsOf, promptBlock } from "./status.js";
export { subjectOfTool, toolOf } from "./subject.js";
export { TRIAL_CONFIDENCE, type Trial } from "./trial.js";
export { type Interval, wilson } from "./wilson.js";
