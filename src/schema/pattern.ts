import { type Context, createContext, Script } from "node:vm";
import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { LIMITS } from "../limits.js";
import { type Budget, onBudget, remembered } from "./budget.js";
import { UNKNOWN, type Verdict, verdictOf } from "./verdict.js";

const JAVASCRIPT_ESCAPE = /\\(?:[^A-Za-z]|[bBdDfnrsStvwW]|c[A-Za-z]|x[\dA-Fa-f]{2}|u[\dA-Fa-f]{4}|k<)/g;
/** Syntax of other languages that JavaScript reads as plain characters: `\A`, `[[:alpha:]]`, `[a-z&&[^b]]`, `x{,3}`. */
const FOREIGN_SYNTAX = /\\|\[:\^?[a-z]+:\]|&&\[|\{,\d/;

/** Charges a task to the time for patterns. Undefined when none is left, or when the task throws. */
function onPatternTime<T>(budget: Budget, task: (msLeft: number) => T): T | undefined {
  if (budget.patternMs <= 0) return undefined;
  const start = performance.now();
  try {
    return task(budget.patternMs);
  } catch {
    // Bad syntax, the timeout, or an engine out of stack.
    return undefined;
  } finally {
    budget.patternMs -= performance.now() - start;
  }
}

/** Even reading takes time: a Unicode class has hundreds of ranges. */
const regExpOf = (source: string, flags: string): RegExp | undefined =>
  onBudget((budget) => onPatternTime(budget, () => new RegExp(source, flags)));

/** Undefined for a pattern whose meaning is in doubt, or that there is no time to read. Run the result only through `matches`. */
export function readPattern(source: string): RegExp | undefined {
  if (source.length > LIMITS.patternLength) return undefined;
  const isForeign = FOREIGN_SYNTAX.test(source.replace(JAVASCRIPT_ESCAPE, "_"));
  // Many patterns, such as `[\w-.]`, are valid only without the `u` flag.
  return regExpOf(source, "u") ?? (isForeign ? undefined : regExpOf(source, ""));
}

let timer: { script: Script; context: Context } | undefined;

/** Only `node:vm` can stop a running regular expression. It costs a thread each time, so short work goes without. */
function withTimeout<T>(ms: number, task: () => T): T {
  timer ??= { script: new Script("task()"), context: createContext() };
  timer.context.task = task;
  try {
    return timer.script.runInContext(timer.context, { timeout: Math.ceil(ms) });
  } finally {
    timer.context.task = undefined;
  }
}

/** RE2 takes linear time. It has no lookaround or backreference, so those patterns stay with JavaScript's engine. */
function matcherOf(pattern: RegExp): RE2JS | RegExp {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch {
    return pattern;
  }
}

const matchers = new LRUCache<RegExp, RE2JS | RegExp>({
  max: 128,
  maxSize: 200_000,
  sizeCalculation: (matcher) => (matcher instanceof RE2JS ? matcher.programSize() : 1),
});

/** Characters times instructions: RE2 ends this much within milliseconds. */
const SHORT_WORK = 100_000;
/** RE2 bounds repetition, so a pattern of this length is soon compiled. */
const SHORT_SOURCE = 64;

function test(pattern: RegExp, text: string, ms: number): boolean {
  if (pattern.source.length <= SHORT_SOURCE && !matchers.has(pattern)) matchers.set(pattern, matcherOf(pattern));
  const known = matchers.get(pattern);
  if (known instanceof RE2JS && text.length * known.programSize() <= SHORT_WORK) return known.test(text);
  // A matcher that is stopped midway must not be used again.
  matchers.delete(pattern);
  const [matcher, isMatch] = withTimeout(ms, () => {
    const matcher = known ?? matcherOf(pattern);
    return [matcher, matcher.test(text)] as const;
  });
  matchers.set(pattern, matcher);
  return isMatch;
}

/** `UNKNOWN` for a pattern that could not be read, or when the call's time for patterns runs out. */
export function matches(pattern: RegExp | undefined, text: string): Verdict {
  if (!pattern) return UNKNOWN;
  return remembered(pattern, text, (budget) => {
    const isMatch = onPatternTime(budget, (msLeft) => test(pattern, text, msLeft));
    if (isMatch !== undefined) return verdictOf(isMatch);
    budget.patternTimedOut = true;
    return UNKNOWN;
  });
}
