import { DAY_MS, type Profile, rowOf, rowsOf, subjectsOf } from "../../store/index.js";
import { isSilenced, type LessonStatus, probeOf, promptBlock, toolOf } from "../teaching/index.js";
import { faultsIn, groupBy, heaviestFirst, outcomesOf, sumOf } from "./counts.js";
import { type Counts, costlyFaultsOf, tokensPerRequest, unrepairedOf } from "./faults.js";
import type { ModeHealth, ModelHealth, RetryHealth, ToolHealth } from "./types.js";

function daily<Cells, Counts>(
  rows: readonly { key: [day: string, ...string[]]; cells: Cells }[] | undefined,
  countsOf: (cells: Cells) => Counts,
): (Counts & { day: number })[] {
  return (rows ?? [])
    .map(({ key: [day], cells }) => ({ day: Number(day) * DAY_MS, ...countsOf(cells) }))
    .sort((a, b) => a.day - b.day);
}

function modesOf(profile: Profile, lessons: readonly LessonStatus[]): ModeHealth[] {
  const rules = new Map(
    lessons.map(({ subject, rule, verdict, ...ruleDetail }) => [subject, { rule, verdict, ruleDetail }]),
  );
  const days = groupBy(rowsOf(profile, "modeDay"), ({ key: [, mode] }) => mode);
  const names = new Set([
    ...rowsOf(profile, "mode").flatMap(({ key: [mode], cells }) => (cells.fired ? [mode] : [])),
    ...rules.keys(),
    ...subjectsOf(profile, "silence").filter((mode) => isSilenced(profile, mode)),
  ]);
  const modes = [...names]
    .filter((mode) => toolOf(mode) === undefined)
    .map((mode): ModeHealth => {
      const row = rowOf(profile, "mode", mode);
      const { fired = 0, chances = 0, succeeded = 0, failed = 0, notes = 0, afterNote = 0, recurred = 0 } = row;
      return {
        mode,
        fired,
        chances: Math.max(fired, chances),
        ...(rules.get(mode) ?? { rule: "none", verdict: "unmeasured", ruleDetail: null }),
        afterRepair: { succeeded, failed },
        notes: { sent: notes, silenced: isSilenced(profile, mode), chances: afterNote, recurred },
        days: daily(days.get(mode), ({ fired = 0, chances = 0 }) => ({ fired, chances: Math.max(fired, chances) })),
      };
    });
  return heaviestFirst(
    modes,
    ({ fired }) => fired,
    ({ mode }) => mode,
  );
}

function toolsOf(profile: Profile): ToolHealth[] {
  const days = groupBy(rowsOf(profile, "toolDay"), ({ key: [, tool] }) => tool);
  const fields = groupBy(rowsOf(profile, "field"), ({ key: [tool] }) => tool);
  const tools = rowsOf(profile, "tool").map(({ key: [tool], cells }) => ({
    tool,
    ...outcomesOf(cells),
    afterRepair: { succeeded: cells.repairedSucceeded ?? 0, failed: cells.repairedFailed ?? 0 },
    fields: heaviestFirst(
      (fields.get(tool) ?? []).map(({ key: [, path, cause], cells }) => ({
        path,
        cause,
        faults: faultsIn(outcomesOf(cells)),
        lastSeen: cells.at ?? 0,
      })),
      ({ faults }) => faults,
      ({ path, cause }) => `${path} ${cause}`,
    ),
    days: daily(days.get(tool), outcomesOf),
  }));
  return heaviestFirst(tools, faultsIn, ({ tool }) => tool);
}

function retriesOf(profile: Profile): RetryHealth[] {
  const retries = [...groupBy(rowsOf(profile, "retryDay"), ({ key: [, way] }) => way)].map(([way, days]) => {
    const sum = (cell: "tried" | "recovered" | "refused") => sumOf(days, ({ cells }) => cells[cell] ?? 0);
    return { way, tried: sum("tried"), recovered: sum("recovered"), refused: sum("refused") };
  });
  return heaviestFirst(
    retries,
    ({ tried }) => tried,
    ({ way }) => way,
  );
}

function promptsCutIn(profile: Profile): ModelHealth["promptsCut"] {
  const count = rowOf(profile, "total").promptTruncated ?? 0;
  const lastDay = daily(rowsOf(profile, "day"), (cells) => cells).findLast(
    (day) => day.promptTruncated || outcomesOf(day).calls > 0,
  );
  return { count, onLastDay: Math.min(count, lastDay?.promptTruncated ?? 0) };
}

export function modelHealth(counts: Counts, lessons: readonly LessonStatus[]): ModelHealth {
  const profile = counts.period;
  const { host, endpoint, model } = profile;
  const total = rowOf(profile, "total");
  const { repaired = 0, repairedSucceeded = 0, repairedFailed = 0, retry = 0 } = total;
  const { recovered = 0, unrecovered = 0, escalations = 0, textLeak = 0, textParsed = 0, textParseFailure = 0 } = total;
  const { conversations = 0, ruledConversations = 0, ruleChars = 0, notes = 0, noteChars = 0 } = total;
  const block = promptBlock(profile, lessons);
  return {
    host,
    endpoint,
    model,
    ...outcomesOf(total),
    lastSeen: total.at ?? null,
    roundTripsSaved: repaired,
    afterRepair: { succeeded: repairedSucceeded, failed: repairedFailed },
    afterBounce: { recovered, unrecovered, escalations },
    extraRequests: retry,
    extraTokens: { input: total.retryInputTokens ?? 0, output: total.retryOutputTokens ?? 0 },
    retries: retriesOf(profile),
    tokensPerRequest: tokensPerRequest(profile) ?? null,
    promptsCut: promptsCutIn(profile),
    textCalls: { leaked: textLeak, parsed: textParsed, failed: textParseFailure },
    probe: probeOf(profile) ?? null,
    teaching: { block, conversations, ruledConversations, ruleChars, notes, noteChars },
    lessons,
    faults: costlyFaultsOf(counts),
    modes: modesOf(profile, lessons),
    tools: toolsOf(profile),
    unrepaired: unrepairedOf(counts),
    days: daily(rowsOf(profile, "day"), outcomesOf),
  };
}
