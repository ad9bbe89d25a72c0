import { LRUCache } from "lru-cache";
import { within } from "../../store/deadline.js";
import type { CoachInternals } from "../conversation/internals.js";
import type { Pending } from "../conversation/state.js";
import type { Memos } from "../counters/memos.js";
import { digest } from "../counters/profile-key.js";

/** What is kept of a call or a reply that the host was given. It holds none of a conversation's text or values. */
interface TurnRecord {
  /** The lines that go before a call's result. They are made of declared names and our own words. */
  readonly notes?: string | undefined;
  /** They tell of a value that was chosen for the model, so they outlast the kill switch for notes. */
  readonly announces?: boolean | undefined;
  /** For a conversation: it was taught before its thinking was first signed. */
  readonly taught?: boolean;
  readonly stored?: StoredReply;
}

/** How a reply that the server holds differs from what the host has of it. */
export interface StoredReply {
  readonly conversationId: string | undefined;
  /** The server's id for it. */
  readonly id: string;
  /** Calls that only the server has. */
  readonly withheld: readonly string[];
  /** Calls that only the host has, by id and tool, since they were read from text. */
  readonly extracted: readonly (readonly [id: string, tool: string])[];
}

interface Entry extends TurnRecord {
  /** Until the call's result has been counted. */
  pending?: Pending | undefined;
}

const MAX_ENTRIES = 20_000;
const MAX_CHARACTERS = 8_000_000;
/** A slow store delays a reply by no more than this. */
const STORE_WAIT_MS = 250;

const memoKeyOf = (key: string) => `note:${digest(key)}`;
const recordsByCoach = new WeakMap<CoachInternals, Records>();

/** Losing a record loses a note, and nothing else. */
export class Records {
  readonly #recent = new LRUCache<string, Entry>({
    max: MAX_ENTRIES,
    maxSize: MAX_CHARACTERS,
    sizeCalculation: (entry, key) => key.length + JSON.stringify(entry).length,
  });

  private constructor(private readonly memos: Memos) {}

  static of(coach: CoachInternals): Records {
    const records = recordsByCoach.get(coach) ?? new Records(coach.memos);
    recordsByCoach.set(coach, records);
    return records;
  }

  /** An empty record stands for each that is unknown. `guard` is the key of one that is shared with any of the others. */
  async read(keys: readonly string[], guard?: string): Promise<TurnRecord[]> {
    const unknown = keys.filter((key) => !this.#recent.has(key));
    // A host that trims its history brings a new conversation, and so a look-up for each call, with every request.
    const guarded = guard && unknown.length > 1 ? await this.memos.read([memoKeyOf(guard)]) : undefined;
    const hasNone = guarded !== undefined && guarded[0] === undefined;
    const memos = hasNone ? [] : await this.memos.read(unknown.map(memoKeyOf));
    for (const [index, key] of memos ? unknown.entries() : []) {
      if (!this.#recent.has(key)) this.#recent.set(key, JSON.parse(memos?.[index] ?? "{}"));
    }
    return keys.map((key) => this.#recent.get(key) ?? {});
  }

  /** Keeps a record in this process alone. */
  keep(key: string, entry: Entry): void {
    this.#recent.set(key, entry);
  }

  /** Also stores it, since the host's next request may reach another process. */
  async share(key: string, { pending, ...record }: Entry): Promise<void> {
    this.keep(key, { ...record, pending });
    this.memos.remember(memoKeyOf(key), JSON.stringify(record));
    await within(STORE_WAIT_MS, this.memos.flush()).catch(() => {});
  }

  /** Gives it once, so that a request which is sent again counts nothing twice. */
  takePending(key: string): Pending | undefined {
    const entry = this.#recent.peek(key);
    const pending = entry?.pending;
    if (entry) entry.pending = undefined;
    return pending;
  }
}
