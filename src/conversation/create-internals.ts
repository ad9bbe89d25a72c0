import { revise } from "../../store/index.js";
import { keyOf, type ModelAddress } from "../counters/profile-key.js";
import { createToolset } from "../repair/toolset.js";
import type { JudgeOptions, Toolset } from "../repair/types.js";
import { afterParse, probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Conversations } from "./conversations.js";
import type { CoachInternals, RequestContext } from "./internals.js";
import type { ConversationState, Pending } from "./state.js";

const ticketOf = ({ tool, modes, handle }: Pending) => JSON.stringify([tool, handle, ...modes]);

/** A ticket may have been through a browser, so only modes that exist are believed. */
function pendingIn(ticket: string, { catalogue, safely }: Context): Pending | undefined {
  const parts: unknown = ticket ? safely(() => JSON.parse(ticket)) : undefined;
  if (!Array.isArray(parts) || !parts.every((part) => typeof part === "string")) return undefined;
  const [tool = "", handle = "", ...modes] = parts;
  return { tool, handle, modes: [...new Set(modes)].filter((mode) => catalogue.modes.has(mode)) };
}

function createRequestContext(
  context: Context,
  conversations: Conversations,
  state: ConversationState,
  toolset: Toolset,
): RequestContext {
  const { repair, enabled } = context.settings;
  const judgeOptions: JudgeOptions = { repair };
  const { cache } = state;
  let turn = Symbol();
  return {
    toolset,
    judgeOptions,
    textCalls: state.frozen.textCalls,
    systemPrompt: (base) => state.systemPrompt(base),
    bindId: (id) => conversations.bind(state, id),
    review(call, options) {
      const counted = state.count(toolset.judge(call, repair ? options : { ...options, repair }), turn);
      const { judgement, notes } = counted;
      return { judgement, notes, ticket: judgement.result.outcome === "bounced" ? "" : ticketOf(counted) };
    },
    recordOutcome(ticket, outcome) {
      const pending = enabled ? pendingIn(ticket, context) : undefined;
      return pending ? state.recordOutcome(pending, outcome) : "";
    },
    count(what) {
      if (!enabled) return;
      if (what === "retry") turn = Symbol();
      cache.add("total", [], { [what]: 1 });
      if (what === "textParsed" || what === "textParseFailure") {
        cache.revise(afterParse(cache.profile, what === "textParsed"));
      }
    },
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
      return createRequestContext(context, conversations, await conversations.open(options), toolset);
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
