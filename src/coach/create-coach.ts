import { buildHealth, type Health } from "../health/index.js";
import { createToolset } from "../repair/toolset.js";
import type { Tool } from "../repair/types.js";
import { syllabusOf } from "../teaching/index.js";
import { createContext } from "./context.js";
import { type Conversation, createConversation } from "./conversation.js";
import { createSeam } from "./create-seam.js";
import { Dialogues } from "./dialogues.js";
import type { CoachOptions } from "./options.js";
import type { Seam } from "./seam.js";

export interface ConversationOptions {
  readonly model: string;
  readonly tools: readonly Tool[];
  /** A provider's label, or a URL of which only the origin is kept. */
  readonly endpoint?: string | undefined;
  /** Opening the same id again, also in another process, gives the same rules. Only its hash is stored. */
  readonly id?: string | undefined;
}

export interface Coach {
  /** Never rejects because of the store. */
  conversation(options: ConversationOptions): Promise<Conversation>;
  /** The same data as `toolcoach health --json`. */
  health(): Promise<Health>;
  /** Writes what is still in memory, and releases the store. A normal exit writes it too. */
  close(): Promise<void>;
}

/** A registered symbol, so that an adapter from a second copy of the package still finds it. */
const SEAM = Symbol.for("toolcoach.seam");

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
  const { books, memos, telemetry, link } = context;
  const dialogues = new Dialogues(context);
  const coach: Coach = {
    async conversation({ model, tools, endpoint, id }) {
      if (!Array.isArray(tools)) throw new TypeError("`tools` must be a list of { name, inputSchema }.");
      const toolset = createToolset(tools, context.repairOptions);
      return createConversation(context, await dialogues.open({ model, tools, endpoint, id }), toolset);
    },
    async health() {
      const profiles = await books.profiles();
      // Each profile is judged by the policy that it was taught under, as the command does.
      const syllabus = syllabusOf(context.catalogue);
      return buildHealth(profiles, { now: context.now(), syllabus, modes: context.catalogue.modes.keys() });
    },
    async close() {
      await Promise.all([books.close(), memos.close()]);
      telemetry.close();
      await link.patiently(async (store) => store.close?.());
    },
  };
  return Object.defineProperty(coach, SEAM, { value: createSeam(context, dialogues) });
}

/** What the adapters and the command use. It is no part of the public API. */
export function seamOf(coach: Coach): Seam {
  const seam: Seam | undefined = Reflect.get(Object(coach), SEAM);
  if (!seam) throw new TypeError("Expected a coach from createCoach().");
  return seam;
}
