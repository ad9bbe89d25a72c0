import { LRUCache } from "lru-cache";
import { type ProfileKey, profileId } from "../../store/index.js";
import { MEMO_LIFE_MS } from "../counters/memos.js";
import { digest, keyOf } from "../counters/profile-key.js";
import type { Context } from "./context.js";
import { freeze, thaw } from "./frozen.js";
import type { RequestOptions } from "./internals.js";
import { ConversationState } from "./state.js";

/** An older conversation resumes from the store, as after a restart. */
const MAX_CONVERSATIONS = 2000;

const hashOf = (id: string) => digest(id).slice(0, 16);
const memoKeyOf = (key: ProfileKey, id: string, caller = "") => `rules:${digest(`${caller}${profileId(key)}\n${id}`)}`;

/** Opens conversations, and finds them again by id: in memory, or else by what was frozen in the store. */
export class Conversations {
  readonly #recent = new LRUCache<string, ConversationState>({ max: MAX_CONVERSATIONS });

  constructor(private readonly context: Context) {}

  async open(options: RequestOptions): Promise<ConversationState> {
    const { context } = this;
    const key = keyOf(context.host, options);
    const id = options.id ? String(options.id) : undefined;
    if (!context.settings.enabled) {
      return new ConversationState(
        context,
        context.counters.cacheOf(key),
        { at: 0, lessons: [], textCalls: { mode: "off" } },
        "",
      );
    }
    const ruled = !options.unruled && !options.recorded;
    const memoKey = id && memoKeyOf(key, id, options.caller);
    const known = this.#find(memoKey);
    if (known) {
      // Not awaited: the answer comes long before the model's next call does.
      void known.trials.catchUp();
      return known;
    }

    const cache = context.counters.cacheOf(key);
    // Store format 1 also holds records that name no caller.
    const memoKeys = id && ruled ? new Set([memoKeyOf(key, id, options.caller), memoKeyOf(key, id)]) : [];
    const [memos] = await Promise.all([context.memos.recall([...memoKeys]), context.counters.refresh(cache)]);
    const openedMeanwhile = this.#find(memoKey);
    if (openedMeanwhile) return openedMeanwhile;

    const hashedId = hashOf(id ?? crypto.randomUUID());
    const resumed = thaw(context, key.model, memos.find(Boolean));
    const frozen = resumed ?? freeze(context, cache, hashedId, ruled && context.settings.rules);
    const state = new ConversationState(context, cache, frozen, hashedId, options.recorded);
    if (options.preview) return state;
    if (memoKey) this.#keep(state, memoKey);
    if (resumed) {
      state.trials.prompted = true;
      await state.trials.catchUp();
    } else {
      state.begin();
      if (memoKey && ruled) context.memos.remember(memoKey, JSON.stringify(frozen));
    }
    return state;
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

  #find(memoKey: string | undefined): ConversationState | undefined {
    const state = memoKey ? this.#recent.get(memoKey) : undefined;
    return state && this.context.now() < state.frozen.at + MEMO_LIFE_MS ? state : undefined;
  }

  #keep(state: ConversationState, memoKey: string): void {
    state.trials.memoKey = memoKey;
    this.#recent.set(memoKey, state);
  }
}
