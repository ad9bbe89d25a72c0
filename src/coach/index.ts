export { type Batch, type Memo, memoryStore, type Profile, type ProfileKey, type Store } from "../../store/index.js";
export type { TextCallMode } from "../conversation/context.js";
export type { CallInfo, Conversation, Execute } from "../conversation/own-loop.js";
export type { Finding, Health, ModelHealth } from "../health/index.js";
export type { ExampleTurns, FailureKind, Policy } from "../teaching/index.js";
export type { BounceEvent, CoachEvent, RepairEvent, RuleEvent, StuckEvent } from "../telemetry/index.js";
export { type Coach, type ConversationOptions, createCoach } from "./create-coach.js";
export type { ModelSection } from "./model-sections.js";
export type { CoachOptions } from "./options.js";
