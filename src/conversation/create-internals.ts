import { revise } from "../../store/index.js";
import { keyOf, type ModelAddress } from "../counters/profile-key.js";
import { guidanceOn, probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Conversations, Opened } from "./conversations.js";
import { type FaultyCall, reportingFaultyCalls } from "./faulty-calls.js";
import type { CoachInternals, RequestContext, RequestOptions } from "./internals.js";

function createRequestContext(
  { settings }: Context,
  conversations: Conversations,
  { state, toolset, lessons, isNew }: Opened,
  { caller, preview }: RequestOptions,
): RequestContext {
  return {
    toolset,
    isNew,
    judgeOptions: { repair: settings.repair },
    textCalls: state.frozen.textCalls,
    notes: settings.notes,
    cache: state.cache,
    lessons: (places) => state.shown.give(lessons, places, preview),
    refuseTurns: () => state.shown.refuseTurns(),
    refuseCopy: (judgement, sent, seen) => state.shown.refuseCopy(lessons, judgement, sent, seen),
    countLostTurn: (kind) => state.countLostTurn(kind),
    bindId: (id) => conversations.bind(state, id, caller),
    isIdTaken: (id) => conversations.has(state.cache.key, id, caller),
    countCall: (judgement, options) => state.count(toolset, judgement, options),
    recordOutcome: (pending, outcome) => state.recordOutcome(pending, outcome),
    guidance: (outcome, previous) => (settings.notes ? guidanceOn(outcome, previous, settings.failures) : ""),
  };
}

export function createInternals(context: Context, conversations: Conversations): CoachInternals {
  const { counters, memos } = context;
  let onFaultyCall: ((faulty: FaultyCall) => void) | undefined;

  async function open(options: RequestOptions): Promise<RequestContext> {
    const opened = await conversations.open(options);
    const request = createRequestContext(context, conversations, opened, options);
    if (!onFaultyCall) return request;
    return reportingFaultyCalls(request, (faulty) => {
      const { model, conversation } = opened.state.source;
      context.safely(() => onFaultyCall?.({ model, conversation, ...faulty }));
    });
  }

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
    recall: (keys) => memos.read(keys),
    open,
    onFaultyCall(listener) {
      onFaultyCall = listener;
    },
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
