import { neutralise } from "../../prompts/neutralise.js";
import { own } from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import { OverBudget, withBudget } from "../schema/budget.js";
import { cutOffInName, unjudged, unknownTool } from "./bounce.js";
import { type Catalogue, catalogueOf } from "./catalogue.js";
import { type CompiledTool, compileTool } from "./compiled-tool.js";
import { mayBeCutOff } from "./finish-reason.js";
import { judgeArguments, type RepairInput } from "./judge-arguments.js";
import { clean, NONE, refused } from "./judgement.js";
import { resolveName } from "./resolve-name.js";
import { strayOptionFields } from "./stray-options.js";
import { keptEveryKey, parseNatively } from "./syntax/native.js";
import type { Judgement, JudgeOptions, RepairOptions, Tool, ToolCall, Toolset } from "./types.js";
import { emitWarning } from "./warning.js";

const NO_OPTIONS = {};
/** Text up to this length is within the byte limit, whatever its characters. */
const SURELY_WITHIN_LIMIT = LIMITS.argumentBytes / 3;

/** A long chain of references under a deep value can use up the stack before the budget. */
const isOverLimit = (error: unknown): boolean => error instanceof OverBudget || error instanceof RangeError;

class LazyToolset implements Toolset {
  private readonly offered = new Map<string, Tool>();
  /** Filled on first use, so a conversation pays only for the tools that it calls. */
  private readonly compiled = new Map<string, CompiledTool>();
  private readonly catalogue: Catalogue;
  private warned: Set<string> | undefined;

  constructor(
    readonly tools: readonly Tool[],
    private readonly options: RepairOptions,
  ) {
    this.catalogue = catalogueOf(options.modes);
    for (const tool of tools) {
      if (typeof tool?.name !== "string" || Object(tool.inputSchema) !== tool.inputSchema) {
        throw new TypeError(
          `Tool ${this.offered.size + 1} must be { name, inputSchema }, with a schema object as its inputSchema.`,
        );
      }
      if (this.offered.has(tool.name))
        throw new TypeError(`Two tools are called "${neutralise(tool.name)}". Rename one.`);
      this.offered.set(tool.name, tool);
    }
  }

  judge(call: ToolCall, options: JudgeOptions = NO_OPTIONS): Judgement {
    const tool = this.compiled.get(call.name) ?? this.compile(call.name);
    try {
      return withBudget((budget) => {
        const judgement = this.judgeOnBudget(call, tool, options);
        if (budget.patternTimedOut) {
          const name = neutralise(judgement.tool?.name ?? "a tool");
          this.warn(`A pattern in the schema of "${name}" took too long, so a value was not held to it.`);
        }
        return judgement;
      });
    } catch (error) {
      if (!isOverLimit(error)) throw error;
      const found = this.find(call.name);
      return refused(found, unjudged(found?.name ?? call.name));
    }
  }

  private judgeOnBudget(call: ToolCall, tool: CompiledTool | undefined, options: JudgeOptions): Judgement {
    const sent = call.arguments;
    const isText = typeof sent === "string";
    const value = !isText ? sent : sent.length <= SURELY_WITHIN_LIMIT ? parseNatively(sent) : undefined;
    const isPlain = !options.writtenAsText && !mayBeCutOff(call.finishReason);
    if (isPlain && tool?.isClean(value, 0) && (!isText || keptEveryKey(sent, value))) {
      return clean(tool, value);
    }
    return this.judgeSlowly(call, isText ? value : undefined, tool, options);
  }

  find(name: string): CompiledTool | undefined {
    return this.compiled.get(name) ?? this.compile(name) ?? this.compile(this.resolve(name)?.name);
  }

  private judgeSlowly(
    call: ToolCall,
    parsed: unknown,
    exact: CompiledTool | undefined,
    options: JudgeOptions,
  ): Judgement {
    const name = typeof call.name === "string" ? call.name : "";
    const resolved = exact || options.keepName || options.repair === false ? undefined : this.resolve(name);
    const tool = exact ?? this.compile(resolved?.name);
    if (!tool) {
      const isCutOff = !call.arguments && mayBeCutOff(call.finishReason);
      return refused(tool, isCutOff ? cutOffInName(name) : unknownTool(name, [...this.offered.keys()]));
    }
    const input = {
      call,
      parsed,
      tool,
      nameModes: resolved?.modes ?? NONE,
      dispatch: this.catalogue.dispatch,
      options,
    };
    try {
      return judgeArguments(input);
    } catch (error) {
      if (error instanceof OverBudget) throw error;
      this.warn(
        `Repair of a call to "${neutralise(tool.name)}" failed (${error instanceof Error ? error.name : "error"}), so it was only validated. Check any custom modes.`,
      );
      return this.validateOnly(input);
    }
  }

  private validateOnly(input: RepairInput): Judgement {
    const { tool, options } = input;
    try {
      return judgeArguments({ ...input, options: { ...options, repair: false } });
    } catch {
      return refused(tool, unjudged(tool.name));
    }
  }

  private resolve(name: string) {
    return resolveName(name, [...this.offered.keys()], this.catalogue.nameModes, this.options.toolOptions);
  }

  private compile(name: string | undefined): CompiledTool | undefined {
    const source = name === undefined ? undefined : this.offered.get(name);
    if (!source) return undefined;
    const known = this.compiled.get(source.name);
    if (known) return known;
    const tool = compileTool(source, own(this.options.toolOptions, source.name) ?? NO_OPTIONS, this.catalogue);
    this.compiled.set(tool.name, tool);
    if (tool.failure) {
      this.warn(
        `The schema of "${neutralise(tool.name)}" cannot be used, so its calls pass unchecked: ${neutralise(tool.failure, 200)}.`,
      );
    }
    if (tool.skipped.length > 0) {
      this.warn(
        `Part of the schema of "${neutralise(tool.name)}" cannot be evaluated, so calls are checked without it: ${neutralise(tool.skipped.join("; "), 300)}.`,
      );
    }
    for (const field of strayOptionFields(tool.options, tool.jsonSchema)) {
      this.warn(
        `The toolOptions of "${neutralise(tool.name)}" name the field "${neutralise(field)}", which its schema does not have.`,
      );
    }
    return tool;
  }

  private warn(message: string): void {
    this.warned ??= new Set();
    if (this.warned.has(message)) return;
    this.warned.add(message);
    (this.options.onWarning ?? emitWarning)(message);
  }
}

/** Throws only on a developer's mistake: a malformed tool or mode, or two tools with one name. */
export const createToolset = (tools: readonly Tool[], options: RepairOptions = NO_OPTIONS): Toolset =>
  new LazyToolset(tools, options);
