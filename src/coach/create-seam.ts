import { revise } from "../../store/index.js";
import { createToolset } from "../repair/toolset.js";
import type { JudgeOptions, Toolset } from "../repair/types.js";
import { afterParse, probeOf } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Dialogue, Pending } from "./dialogue.js";
import type { Dialogues } from "./dialogues.js";
import { keyOf } from "./identity.js";
import type { ModelAddress, Seam, Session } from "./seam.js";

const ticketOf = ({ tool, modes, handle }: Pending) => JSON.stringify([tool, handle, ...modes]);

/** A ticket may have been through a browser, so only modes that exist are believed. */
function pendingIn(ticket: string, { catalogue, safely }: Context): Pending | undefined {
  const parts: unknown = ticket ? safely(() => JSON.parse(ticket)) : undefined;
  if (!Array.isArray(parts) || !parts.every((part) => typeof part === "string")) return undefined;
  const [tool = "", handle = "", ...modes] = parts;
  return { tool, handle, modes: [...new Set(modes)].filter((mode) => catalogue.modes.has(mode)) };
}

function createSession(context: Context, dialogues: Dialogues, dialogue: Dialogue, toolset: Toolset): Session {
  const { repair, enabled } = context.settings;
  const judgeOptions: JudgeOptions = { repair };
  const { ledger } = dialogue;
  let turn = Symbol();
  return {
    toolset,
    judgeOptions,
    textCalls: dialogue.frozen.textCalls,
    systemPrompt: (base) => dialogue.systemPrompt(base),
    bindId: (id) => dialogues.bind(dialogue, id),
    review(call, options) {
      const counted = dialogue.count(toolset.judge(call, repair ? options : { ...options, repair }), turn);
      const { judgement, notes } = counted;
      return { judgement, notes, ticket: judgement.result.outcome === "bounced" ? "" : ticketOf(counted) };
    },
    settle(ticket, ending) {
      const pending = enabled ? pendingIn(ticket, context) : undefined;
      return pending ? dialogue.settle(pending, ending) : "";
    },
    count(what) {
      if (!enabled) return;
      if (what === "retry") turn = Symbol();
      ledger.add("total", [], { [what]: 1 });
      if (what === "textParsed" || what === "textParseFailure") {
        ledger.revise(afterParse(ledger.profile, what === "textParsed"));
      }
    },
  };
}

export function createSeam(context: Context, dialogues: Dialogues): Seam {
  const { books, memos } = context;

  async function freshLedger(model: ModelAddress) {
    const ledger = books.ledgerOf(keyOf(context.host, model));
    await books.refresh(ledger);
    return ledger;
  }

  return {
    enabled: context.settings.enabled,
    telemetry: context.telemetry,
    now: context.now,
    warn: (message) => context.warn(message),
    async open(options) {
      const toolset = createToolset(options.tools, context.repairOptions);
      return createSession(context, dialogues, await dialogues.open(options), toolset);
    },
    recall: (keys) => memos.recall(keys),
    remember: (key, value) => memos.remember(key, value),
    remembered: () => memos.flush(),
    saved: () => books.flush(),
    async setProbe(model, verdict) {
      const ledger = await freshLedger(model);
      ledger.revise(revise(ledger.profile, "probe", "", { at: context.now(), ...(verdict && { verdict }) }));
      if (!(await books.flush())) throw new Error("The store did not take the verdict.");
    },
    getProbe: async (model) => probeOf((await freshLedger(model)).profile),
  };
}
