import { type ProbeVerdict, revise } from "../../store/index.js";
import { keyOf, type ModelAddress } from "../counters/profile-key.js";
import { probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Conversations, RequestOptions } from "./conversations.js";
import { type FaultyCall, RequestContext } from "./request-context.js";

/** What the adapters and the command need from a coach, beyond its public methods. */
export class CoachInternals {
  /** False when the kill switch for everything is on: adapters then pass traffic through untouched. */
  readonly enabled: boolean;
  readonly telemetry: Context["telemetry"];
  readonly memos: Context["memos"];
  readonly now: Context["now"];
  readonly warn: Context["warn"];
  /** Hears of each faulty call that an adapter counts. */
  onFaultyCall: ((faulty: FaultyCall) => void) | undefined;

  constructor(
    private readonly context: Context,
    private readonly conversations: Conversations,
  ) {
    ({ telemetry: this.telemetry, memos: this.memos, now: this.now, warn: this.warn } = context);
    this.enabled = context.settings.enabled;
  }

  /** Cheap for a known id, so adapters call it for every request. Never rejects because of the store. */
  async open(options: RequestOptions): Promise<RequestContext> {
    const { context, conversations, onFaultyCall } = this;
    return new RequestContext(context, conversations, await conversations.open(options), options, onFaultyCall);
  }

  /** Writes the counts now. False when the store would not take them. */
  saved(): Promise<boolean> {
    return this.context.counters.flush();
  }

  /** Stores the verdict of `toolcoach probe`, or clears it. Rejects when the store would not take it. */
  async setProbe(model: ModelAddress, verdict: ProbeVerdict | undefined): Promise<void> {
    const cache = await this.#freshCache(model);
    cache.revise(revise(cache.profile, "probe", "", { at: this.now(), ...(verdict && { verdict }) }));
    if (!(await this.saved())) throw new Error("The store did not take the verdict.");
  }

  async getProbe(model: ModelAddress) {
    return probeOf((await this.#freshCache(model)).profile);
  }

  async #freshCache(model: ModelAddress) {
    const { counters, host } = this.context;
    const cache = counters.cacheOf(keyOf(host, model));
    await counters.refresh(cache);
    return cache;
  }
}
