import { createToolset } from "./toolset.js";
import type { RepairOptions, RepairResult, Tool, ToolCall } from "./types.js";
import { UnofferedOptions } from "./unoffered-options.js";
import { emitWarning } from "./warning.js";

export interface Repairer {
  /** Returns a call that is safe to run, or a bounce whose message tells the model what to change. */
  repair(call: ToolCall): RepairResult;
}

/** Repair without teaching: synchronous, with no store, clock or I/O. */
export function createRepairer(tools: readonly Tool[], options: RepairOptions = {}): Repairer {
  const toolset = createToolset(tools, options);
  const unoffered = new UnofferedOptions(options.onWarning ?? emitWarning);
  unoffered.note(options.toolOptions, tools);
  unoffered.warnOfRest();
  return { repair: (call) => toolset.judge(call).result };
}
