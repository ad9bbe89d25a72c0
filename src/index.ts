export type { CustomMode, ToolOptions } from "../registry/index.js";
export { ABSENT, UNCERTAIN } from "../registry/index.js";
export * from "./coach/index.js";
export { createRepairer, type Repairer } from "./repair/repairer.js";
export type { RepairOptions, RepairResult, Tool, ToolCall } from "./repair/types.js";
export { PathString } from "./schema/path-string.js";
