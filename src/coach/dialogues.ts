import { LRUCache } from "lru-cache";
import { type ProfileKey, profileId } from "../../store/index.js";
import type { Context } from "./context.js";
import { Dialogue } from "./dialogue.js";
import { freeze, thaw } from "./frozen.js";
import { digest, keyOf } from "./identity.js";
import { MEMO_LIFE_MS } from "./memos.js";
import type { SessionOptions } from "./seam.js";

/** An older conversation resumes from the store, as after a restart. */
const MAX_DIALOGUES = 2000;

const hashOf = (id: string) => digest(id).slice(0, 16);
const memoKeyOf = (key: ProfileKey, id: string) => `rules:${digest(`${profileId(key)}\n${id}`)}`;

/** Opens conversations, and finds them again by id: in memory, or else by what was frozen in the store. */
export class Dialogues {
  readonly #recent = new LRUCache<string, Dialogue>({ max: MAX_DIALOGUES });

  constructor(private readonly context: Context) {}

  async open(options: SessionOptions): Promise<Dialogue> {
    const { context } = this;
    const key = keyOf(context.host, options);
    const id = options.id ? String(options.id) : undefined;
    if (!context.settings.enabled) {
      return new Dialogue(context, context.books.ledgerOf(key), { at: 0, lessons: [], textCalls: { mode: "off" } }, "");
    }
    const ruled = !options.unruled && !options.recorded;
    const memoKey = id && memoKeyOf(key, id);
    const known = this.#find(memoKey);
    if (known) {
      // Not awaited: the answer comes long before the model's next call does.
      void known.enrolment.catchUp();
      return known;
    }

    const ledger = context.books.ledgerOf(key);
    const [[memo]] = await Promise.all([
      context.memos.recall(memoKey && ruled ? [memoKey] : []),
      context.books.refresh(ledger),
    ]);
    const openedMeanwhile = this.#find(memoKey);
    if (openedMeanwhile) return openedMeanwhile;

    const hashedId = hashOf(id ?? crypto.randomUUID());
    const resumed = thaw(context, key.model, memo);
    const frozen = resumed ?? freeze(context, ledger, hashedId, ruled && context.settings.rules);
    const dialogue = new Dialogue(context, ledger, frozen, hashedId, options.recorded);
    if (memoKey) this.#keep(dialogue, memoKey);
    if (resumed) {
      dialogue.enrolment.prompted = true;
      await dialogue.enrolment.catchUp();
    } else {
      dialogue.begin();
      if (memoKey && ruled) context.memos.remember(memoKey, JSON.stringify(frozen));
    }
    return dialogue;
  }

  bind(dialogue: Dialogue, id: string): void {
    if (!this.context.settings.enabled) return;
    const memoKey = memoKeyOf(dialogue.ledger.key, id);
    if (this.#find(memoKey)) return;
    dialogue.source = { ...dialogue.source, conversation: hashOf(id) };
    this.#keep(dialogue, memoKey);
    this.context.memos.remember(memoKey, JSON.stringify(dialogue.frozen));
  }

  #find(memoKey: string | undefined): Dialogue | undefined {
    const dialogue = memoKey ? this.#recent.get(memoKey) : undefined;
    return dialogue && this.context.now() < dialogue.frozen.at + MEMO_LIFE_MS ? dialogue : undefined;
  }

  #keep(dialogue: Dialogue, memoKey: string): void {
    dialogue.enrolment.memoKey = memoKey;
    this.#recent.set(memoKey, dialogue);
  }
}
