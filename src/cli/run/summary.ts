import { neutralise } from "../../../prompts/neutralise.js";
import { outcomesOf, totalOf } from "../../health/counts.js";
import { counted, listed } from "../../health/words.js";
import type { Telemetry } from "../../telemetry/index.js";

const NO_CALLS =
  "toolcoach: no tool call came through the gateway. If the agent made any, its own settings sent them elsewhere.";

function line(label: string, names: readonly string[]): string[] {
  const tally = new Map<string, number>();
  for (const name of names) tally.set(name, (tally.get(name) ?? 0) + 1);
  const commonestFirst = [...tally]
    .sort(([, a], [, b]) => b - a)
    .map(([name, times]) => neutralise(name) + (times > 1 ? ` (${times})` : ""));
  return names.length > 0 ? [`  ${label.padEnd(10)}${listed(commonestFirst, 3)}`] : [];
}

/** Returns the function that tells, in a few lines, what the coach has done since. */
export function watchRun(telemetry: Telemetry): () => string[] {
  const modes: string[] = [];
  const bouncedTools: string[] = [];
  const learnt: string[] = [];
  telemetry.watch((event) => {
    if (event.type === "repair") modes.push(...new Set(event.repairs.map(({ mode }) => mode)));
    if (event.type === "bounce") bouncedTools.push(event.tool ?? "a made-up tool");
    if (event.type === "rule" && event.change === "graduated") learnt.push(event.mode);
  });
  return () => {
    const { calls, repaired, bounced } = totalOf(Array.from(telemetry.totals(), outcomesOf));
    if (calls === 0) return [NO_CALLS];
    return [
      `toolcoach: ${counted(calls, "tool call")}, ${repaired} repaired, ${bounced} bounced.`,
      ...line("repaired", modes),
      ...line("bounced", bouncedTools),
      ...line("learnt", learnt),
      ...(repaired + bounced > 0 ? ["For more, run: toolcoach health"] : []),
    ];
  };
}
