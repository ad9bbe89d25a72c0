import { revise } from "../../store/index.js";
import { keyOf, type ModelAddress } from "../counters/profile-key.js";
import { createToolset } from "../repair/toolset.js";
import type { Toolset } from "../repair/types.js";
import { guidanceOn, probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Conversations } from "./conversations.js";
import type { CoachInternals, RequestContext } from "./internals.js";
import type { ConversationState } from "./state.js";

function createRequestContext(
  { settings }: Context,
  conversations: Conversations,
  state: ConversationState,
  toolset: Toolset,
  caller: string | undefined,
): RequestContext {
  return {
    toolset,
    judgeOptions: { repair: settings.repair },
    textCalls: state.frozen.textCalls,
    notes: settings.notes,
    cache: state.cache,
    systemPrompt: (base) => state.systemPrompt(base),
    bindId: (id) => conversations.bind(state, id, caller),
    isIdTaken: (id) => conversations.has(state.cache.key, id, caller),
    countCall: (judgement, { turn, silent } = {}) => state.count(judgement, turn, silent),
    recordOutcome: (pending, outcome) => (settings.enabled ? state.recordOutcome(pending, outcome) : ""),
    guidance: (outcome, previous) => (settings.notes ? guidanceOn(outcome, previous, settings.failures) : ""),
  };
}

export function createInternals(context: Context, conversations: Conversations): CoachInternals {
  const { counters, memos } = context;

  async function freshCache(model: ModelAddress) {
    const cache = counters.cacheOf(keyOf(context.host, model));
    await counters.refresh(cache);
    return cache;
  }

  return {
    enabled: context.settings.enabled,
    telemetry: context.telemetry,
    now: context.now,
    warn: (message) => context.warn(message),
    async open(options) {
      const toolset = createToolset(options.tools, context.repairOptions);
      return createRequestContext(context, conversations, await conversations.open(options), toolset, options.caller);
    },
    recall: (keys) => memos.recall(keys),
    remember: (key, value) => memos.remember(key, value),
    remembered: () => memos.flush(),
    saved: () => counters.flush(),
    async setProbe(model, verdict) {
      const cache = await freshCache(model);
      cache.revise(revise(cache.profile, "probe", "", { at: context.now(), ...(verdict && { verdict }) }));
      if (!(await counters.flush())) throw new Error("The store did not take the verdict.");
    },
    getProbe: async (model) => probeOf((await freshCache(model)).profile),
  };
}
