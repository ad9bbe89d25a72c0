import { Conversations } from "../conversation/conversations.js";
import { CoachInternals } from "../conversation/internals.js";
import { type Conversation, createConversation } from "../conversation/own-loop.js";
import { buildHealth, type Health } from "../health/index.js";
import type { Tool } from "../repair/types.js";
import { lessonCatalogueOf } from "../teaching/index.js";
import { createContext } from "./context.js";
import type { CoachOptions } from "./options.js";

export interface ConversationOptions<Offered extends Tool = Tool> {
  readonly model: string;
  readonly tools: readonly Offered[];
  /** A provider's label, or a URL of which only the origin is kept. */
  readonly endpoint?: string | undefined;
  /** Opening the same id again, also in another process, gives the same rules. Only its hash is stored. */
  readonly id?: string | undefined;
}

export interface Coach {
  /** Never rejects because of the store. */
  conversation<const Offered extends Tool>(options: ConversationOptions<Offered>): Promise<Conversation<Offered>>;
  /** The same data as `toolcoach health --json`. */
  health(): Promise<Health>;
  /** Writes what is still in memory, and releases the store. A normal exit writes it too. */
  close(): Promise<void>;
}

/** A registered symbol, so that an adapter from a second copy of the package still finds it. */
const INTERNALS = Symbol.for("toolcoach.seam");

/**
 * Repairs tool calls, teaches each model to stop needing that, and counts both.
 *
 * @example
 * const coach = createCoach();
 * const chat = await coach.conversation({ model: "qwen3", tools });
 * const system = chat.systemPrompt("You are a coding agent.");
 * const execute = chat.wrap((name, args) => run(name, args));
 * const result = await execute(call.name, call.arguments);
 */
export function createCoach(options: CoachOptions = {}): Coach {
  const context = createContext(options);
  const { counters, memos, telemetry, link } = context;
  const conversations = new Conversations(context);
  const coach: Coach = {
    async conversation({ model, tools, endpoint, id }) {
      if (!Array.isArray(tools)) throw new TypeError("`tools` must be a list of { name, inputSchema }.");
      return createConversation(context, await conversations.open({ model, tools, endpoint, id }));
    },
    async health() {
      const profiles = await counters.profiles();
      // Each profile is judged by the policy that it was taught under, as the command does.
      const lessonCatalogue = lessonCatalogueOf(context.catalogue);
      return buildHealth(profiles, { now: context.now(), lessonCatalogue, modes: context.catalogue.modes.keys() });
    },
    async close() {
      context.unofferedOptions.warnOfRest();
      await Promise.all([counters.close(), memos.close()]);
      telemetry.close();
      await link.close();
    },
  };
  return Object.defineProperty(coach, INTERNALS, { value: new CoachInternals(context, conversations) });
}

/** What the adapters and the command use. It is no part of the public API. */
export function internalsOf(coach: Coach): CoachInternals {
  const internals: CoachInternals | undefined = Reflect.get(Object(coach), INTERNALS);
  if (!internals) throw new TypeError("Expected a coach from createCoach().");
  return internals;
}
