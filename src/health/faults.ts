import { type Profile, rowOf, rowsOf } from "../../store/index.js";
import { groupBy, heaviestFirst, outcomesOf, sumOf } from "./counts.js";
import type { CostlyFaultHealth, UnrepairedShape } from "./types.js";

/** A fault has cleared when its old rate would have brought this many more, which chance spares under 1% of the time. */
const MISSED_FAULTS = 5;
const LEAST_CLEAN_CALLS = 10;

/** A profile since the store began, and the same over the period of a report. */
export interface Counts {
  readonly whole: Profile;
  readonly period: Profile;
}

interface Occurrences {
  /** "" stands for any tool. */
  readonly tool: string;
  readonly count: number;
  /** The tool's calls up to the last of them. Absent in a row from before this was counted. */
  readonly atCall: number | undefined;
}

const callsTo = (profile: Profile, tool: string) =>
  outcomesOf(tool ? rowOf(profile, "tool", tool) : rowOf(profile, "total")).calls;

function together(all: readonly [Occurrences, ...Occurrences[]]): Occurrences {
  const marks = all.flatMap(({ atCall }) => atCall ?? []);
  const atCall = marks.length > 0 ? Math.max(...marks) : undefined;
  return { tool: all[0].tool, count: sumOf(all, ({ count }) => count), atCall };
}

function hasCleared({ whole, period }: Counts, { tool, count, atCall }: Occurrences): boolean {
  const callsSince = atCall === undefined ? 0 : callsTo(whole, tool) - atCall;
  const rate = count / Math.max(count, callsTo(period, tool) - callsSince);
  return callsSince >= LEAST_CLEAN_CALLS && callsSince * rate >= MISSED_FAULTS;
}

/** A rare fault has cleared, too, once all of its tool's have together. */
function clearedAmong<Item extends Occurrences>(counts: Counts, items: readonly Item[]): (item: Item) => boolean {
  const byTool = [...groupBy(items, ({ tool }) => tool).values()].map(together);
  const tools = new Set(byTool.filter((all) => hasCleared(counts, all)).map(({ tool }) => tool));
  return (item) => tools.has(item.tool) || hasCleared(counts, item);
}

/** The mean of the requests whose size the server reported, or undefined. */
export function tokensPerRequest(profile: Profile): number | undefined {
  const { replies, replyTokens = 0 } = rowOf(profile, "total");
  return replies ? replyTokens / replies : undefined;
}

/** The one candidate with the most evidence. */
function likeliest(votes: readonly { meant: string; count: number }[]): string | null {
  const sums = [...groupBy(votes, ({ meant }) => meant)].map(([meant, same]) => ({
    meant,
    count: sumOf(same, ({ count }) => count),
  }));
  const [first, second] = sums.sort((a, b) => b.count - a.count);
  return first && first.count > (second?.count ?? 0) ? first.meant : null;
}

export function costlyFaultsOf(counts: Counts): CostlyFaultHealth[] {
  const rows = rowsOf(counts.period, "fault").map(({ key: [, tool, kind, path, name], cells }) => {
    const { count = 0, requests = 0, at = 0, atCall } = cells;
    return { tool, kind, path, name, count, requests, at, atCall };
  });
  const summed = [...groupBy(rows, ({ tool, kind, path, name }) => JSON.stringify([tool, kind, path, name])).values()]
    .map((days) => ({
      ...days[0],
      ...together(days),
      requests: sumOf(days, ({ requests }) => requests),
      at: Math.max(...days.map(({ at }) => at)),
    }))
    .filter(({ count }) => count > 0);

  const charged = summed.filter(({ kind, tool }) => kind === "unknown-tool" && tool !== "");
  const votes = groupBy(
    [
      ...rowsOf(counts.whole, "meant").map(({ key: [of, name, meant], cells }) => ({
        of,
        name,
        meant,
        count: cells.seen ?? 0,
      })),
      ...charged.map(({ name, tool, count }) => ({ of: "", name, meant: tool, count })),
    ],
    ({ of, name }) => `${name} ${of}`,
  );
  const isCleared = clearedAmong(counts, summed);
  const tokens = tokensPerRequest(counts.period);
  const faults = summed.map((fault): CostlyFaultHealth => {
    const { tool, kind, path, name, count, requests, at } = fault;
    const canAlias = name !== "" && (kind === "unknown-tool" || path === "/*");
    return {
      ...{ tool, kind, path, name, count, requests },
      meant: canAlias ? likeliest(votes.get(`${name} ${kind === "unknown-tool" ? "" : tool}`) ?? []) : null,
      tokens: tokens === undefined ? null : Math.round(requests * tokens),
      lastSeen: at,
      cleared: isCleared(fault),
    };
  });
  const commonestFirst = heaviestFirst(
    faults,
    ({ count }) => count,
    ({ tool, kind, path, name }) => `${tool} ${kind} ${path} ${name}`,
  );
  return commonestFirst.sort((a, b) => b.requests - a.requests);
}

export function unrepairedOf(counts: Counts): UnrepairedShape[] {
  const rows = rowsOf(counts.period, "shape").map(({ key: [fingerprint, tool, reason, summary], cells }) => ({
    ...{ fingerprint, tool, reason, summary },
    count: cells.bounced ?? 0,
    atCall: cells.atCall,
  }));
  const isCleared = clearedAmong(counts, rows);
  const shapes = rows.map((row) => {
    const { count, atCall: _, ...shape } = row;
    return { ...shape, bounced: count, cleared: isCleared(row) };
  });
  return heaviestFirst(
    shapes,
    ({ bounced }) => bounced,
    ({ tool, summary, fingerprint }) => `${tool} ${summary} ${fingerprint}`,
  );
}
