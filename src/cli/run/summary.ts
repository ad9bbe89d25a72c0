import { neutralise } from "../../../prompts/neutralise.js";
import type { RequestReport } from "../../adapters/gateway/index.js";
import { counted, listed } from "../../health/words.js";
import { toolOf } from "../../teaching/subject.js";
import type { CoachEvent } from "../../telemetry/index.js";

const NO_REQUESTS =
  "toolcoach: no request for a model came through the gateway.\nIf the program made any, its own settings sent them elsewhere.";

/** How often each name came. */
class Tally {
  readonly #times = new Map<string, number>();

  add(name: string): void {
    this.#times.set(name, (this.#times.get(name) ?? 0) + 1);
  }

  /** No line for an empty one. */
  lines(label: string): string[] {
    const commonestFirst = [...this.#times]
      .sort(([, a], [, b]) => b - a)
      .map(([name, times]) => name + (times > 1 ? ` ×${times}` : ""));
    return commonestFirst.length > 0 ? [`  ${label.padEnd(10)}${listed(commonestFirst, 3)}`] : [];
  }
}

/** Tells, in a few lines, what the gateway did in one run. */
export class RunSummary {
  #requests = 0;
  readonly #calls = { clean: 0, repaired: 0, bounced: 0 };
  readonly #tallies = {
    repaired: new Tally(),
    bounced: new Tally(),
    retried: new Tally(),
    failed: new Tally(),
    learnt: new Tally(),
  };

  addRequest({ api, outcome, status, error, calls, retries }: RequestReport): void {
    // Agents try side routes, such as counting tokens, and do without them.
    if (api === "other") return;
    const { repaired, bounced, retried, failed } = this.#tallies;
    this.#requests++;
    for (const call of calls) {
      this.#calls[call.outcome]++;
      for (const mode of call.modes) repaired.add(mode);
      if (call.outcome === "bounced") bounced.add(call.tool ?? "a made-up tool");
    }
    for (const way of retries) retried.add(way);
    if (outcome === "failed") failed.add(error?.replace(/\.$/, "") ?? `The server answered ${status}`);
  }

  addEvent(event: CoachEvent): void {
    if (event.type !== "rule" || event.change !== "graduated") return;
    this.#tallies.learnt.add(`a lesson on ${neutralise(toolOf(event.mode) ?? event.mode)}`);
  }

  toString(): string {
    if (this.#requests === 0) return NO_REQUESTS;
    const { clean, repaired, bounced } = this.#calls;
    const calls = counted(clean + repaired + bounced, "tool call");
    return [
      `toolcoach: ${counted(this.#requests, "request")}, ${calls}, ${repaired} repaired, ${bounced} bounced.`,
      ...Object.entries(this.#tallies).flatMap(([label, tally]) => tally.lines(label)),
      ...(repaired + bounced > 0 ? ["For more, run: toolcoach health"] : []),
    ].join("\n");
  }
}
