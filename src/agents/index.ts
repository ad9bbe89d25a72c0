export { agentRunBy, launchAnyProgram, modelNamedIn } from "./launch.js";
export { type KnownAgent, recogniseAgent } from "./recognise.js";
export type { Connection, Launch, ModelChoice, ServedModel } from "./types.js";
