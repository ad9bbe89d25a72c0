import { LRUCache } from "lru-cache";
import { FROZEN_RULES, type ProfileKey, profileId } from "../../store/index.js";
import { MEMO_LIFE_MS } from "../counters/memos.js";
import { digest, keyAsGiven, keyOf, type ModelAddress } from "../counters/profile-key.js";
import { createToolset } from "../repair/toolset.js";
import type { Tool, Toolset } from "../repair/types.js";
import type { Lesson } from "../teaching/index.js";
import type { Context } from "./context.js";
import { freeze, prefixOf, thaw } from "./frozen.js";
import { ConversationState } from "./state.js";

/** An older conversation, or an older prefix of one, resumes from the store, as after a restart. */
const MAX_CONVERSATIONS = 2000;
const MAX_BYTES = 32 * 2 ** 20;
const MAX_PREFIXES = 8;

const hashOf = (id: string) => digest(id).slice(0, 16);
const memoKeyOf = (key: ProfileKey, id: string, caller = "") =>
  FROZEN_RULES + digest(`${caller}${profileId(key)}\n${id}`);

export interface RequestOptions extends ModelAddress {
  readonly tools: readonly Tool[];
  readonly id?: string | undefined;
  /** A hash of the caller's credential. Callers who give the same id still have conversations of their own. */
  readonly caller?: string | undefined;
  /** Stands for how the history begins. When it changes under one id, as after compaction, lessons are made afresh. */
  readonly opening?: string | undefined;
  /** The request only measures a prompt, so it begins no conversation and takes no place in a trial. */
  readonly preview?: boolean | undefined;
  /** True where there can be no control group (MCP): only configured lessons are shown, and no trial is fed. */
  readonly unruled?: boolean | undefined;
  /** True for recorded traffic, whose model saw none of our notes or bounces either. Implies `unruled`. */
  readonly recorded?: boolean | undefined;
}

/** A conversation, with the tools of one request and the lessons that go with them. */
export interface Opened {
  readonly state: ConversationState;
  readonly toolset: Toolset;
  readonly lessons: readonly Lesson[];
}

/** Opens conversations, and finds them again by id: in memory, or else by what was frozen in the store. */
export class Conversations {
  readonly #recent = new LRUCache<string, ConversationState>({
    max: MAX_CONVERSATIONS,
    maxSize: MAX_BYTES,
    sizeCalculation: (state) => state.bytes,
  });

  constructor(private readonly context: Context) {}

  async open(options: RequestOptions): Promise<Opened> {
    const { context } = this;
    const key = keyOf(context.host, options);
    const { toolOptions } = context.settings.forModel(key.model);
    const toolset = createToolset(options.tools, { ...context.repairOptions, toolOptions });
    context.unofferedOptions.note(toolOptions, options.tools);
    if (!context.settings.enabled) {
      const frozen = { at: 0, lessons: [], textCalls: { mode: "off" } } as const;
      return { state: new ConversationState(context, context.counters.cacheOf(key), frozen, ""), toolset, lessons: [] };
    }
    const memoKey = options.id ? memoKeyOf(key, String(options.id), options.caller) : undefined;
    if (memoKey && (await context.memos.superseded(memoKey))) this.#recent.delete(memoKey);
    const known = this.#find(memoKey);
    const state = known ?? (await this.#resumeOrBegin(key, memoKey, options, toolset));
    if (toolset.tools.length === 0) return { state, toolset, lessons: [] };

    const lessons = memoKey ? await this.#lessonsOf(state, memoKey, options, toolset) : state.frozen.lessons;
    // The LRU sizes an entry only when it is added.
    if (memoKey && this.#find(memoKey) === state && this.#recent.delete(memoKey)) this.#recent.set(memoKey, state);
    await state.trials.catchUp(lessons);
    return { state, toolset, lessons };
  }

  async has(key: ProfileKey, id: string, caller: string | undefined): Promise<boolean> {
    const [memo] = await this.context.memos.recall([memoKeyOf(key, id, caller)]);
    return memo !== undefined;
  }

  /** Of two conversations that nothing tells apart, this process goes on with the later. */
  bind(state: ConversationState, id: string, caller: string | undefined): void {
    if (!this.context.settings.enabled) return;
    const memoKey = memoKeyOf(state.cache.key, id, caller);
    state.source = { ...state.source, conversation: hashOf(id) };
    this.#keep(state, memoKey);
    this.context.memos.remember(memoKey, JSON.stringify(state.frozen));
  }

  async #resumeOrBegin(key: ProfileKey, memoKey: string | undefined, options: RequestOptions, toolset: Toolset) {
    const { context } = this;
    const cache = context.counters.cacheOf(key);
    const id = String(options.id || crypto.randomUUID());
    // Store format 1 also holds records that name no caller, under the caller's own spelling of the model.
    const olderKey = memoKeyOf(keyAsGiven(context.host, options), id);
    const memoKeys = memoKey && isStored(options) ? new Set([memoKey, olderKey]) : [];
    const [memos] = await Promise.all([context.memos.recall([...memoKeys]), context.counters.refresh(cache)]);
    const openedMeanwhile = this.#find(memoKey);
    if (openedMeanwhile) return openedMeanwhile;

    const resumed = thaw(context, key.model, memos.find(Boolean));
    const frozen = resumed ?? freeze(context, cache, { options, toolset, seed: hashOf(id), earlier: [] });
    const state = new ConversationState(context, cache, frozen, hashOf(id), options.recorded);
    if (options.preview || toolset.tools.length === 0) return state;
    if (memoKey) this.#keep(state, memoKey);
    if (resumed) return state;
    state.shown.isNew = true;
    cache.add("total", [], { conversations: 1 });
    if (memoKey && isStored(options)) context.memos.remember(memoKey, JSON.stringify(frozen));
    return state;
  }

  /** Once the prefix has changed anyway, the lessons are made afresh, in the same arms, and frozen in their turn. */
  async #lessonsOf(state: ConversationState, memoKey: string, options: RequestOptions, toolset: Toolset) {
    const { context } = this;
    const { frozen, cache, laterLessons } = state;
    const prefix = prefixOf(options);
    const known = (frozen.prefix ?? prefix) === prefix ? frozen.lessons : laterLessons.get(prefix);
    if (known) return known;

    const key = `${memoKey}/${prefix}`;
    const [[memo]] = await Promise.all([context.memos.recall([key]), context.counters.refresh(cache)]);
    const madeMeanwhile = laterLessons.get(prefix);
    if (madeMeanwhile) return madeMeanwhile;
    const earlier = [frozen.lessons, ...laterLessons.values()].flat();
    const freezing = { options, toolset, seed: state.source.conversation, earlier };
    const later = thaw(context, cache.key.model, memo) ?? freeze(context, cache, freezing);
    if (options.preview) return later.lessons;
    if (laterLessons.size >= MAX_PREFIXES) laterLessons.clear();
    laterLessons.set(prefix, later.lessons);
    if (memo === undefined && isStored(options)) context.memos.remember(key, JSON.stringify(later));
    return later.lessons;
  }

  #find(memoKey: string | undefined): ConversationState | undefined {
    const state = memoKey ? this.#recent.get(memoKey) : undefined;
    return state && this.context.now() < state.frozen.at + MEMO_LIFE_MS ? state : undefined;
  }

  #keep(state: ConversationState, memoKey: string): void {
    state.trials.shareAs(memoKey);
    this.#recent.set(memoKey, state);
  }
}

/** A conversation with no learnt lessons has nothing that another process could not make again. */
const isStored = ({ unruled, recorded }: RequestOptions) => !unruled && !recorded;
