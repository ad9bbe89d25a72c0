import { LRUCache } from "lru-cache";
import { parseExact, writeExact } from "../repair/syntax/exact-json.js";
import type { Message, Part, ResultPart } from "./messages.js";
import { Slot } from "./sealed.js";

/** What the host does not store about one reply, and the model must see again in every later request. */
export interface TurnRecord {
  /** Set on the reply by which the conversation is recognised. */
  readonly conversation?: string | undefined;
  /** Earlier attempts at this reply, each with its bounces. */
  readonly attempts?: readonly Message[] | undefined;
  /** The reply as the model should see it, when that is not what the host was given. */
  readonly parts?: readonly Part[] | undefined;
  /** Results for the calls that the host was never given. */
  readonly bounces?: readonly ResultPart[] | undefined;
  /** The id under which the server holds the reply, when the host knows it by that of an earlier attempt. */
  readonly heldAs?: string | undefined;
  readonly calls: readonly { readonly id: string; readonly notes: string; readonly ticket: string }[];
}

export type Guidance = readonly (readonly [callId: string, line: string])[];

export interface Entry {
  readonly key: string;
  readonly record: TurnRecord | undefined;
  /** The record is in the store, where another process may find it. */
  readonly shared: boolean;
  /** Present once the outcomes of the reply's calls have been counted. */
  guidance: Guidance | undefined;
  /** Whether the store was asked if another process has counted them. */
  asked: boolean;
}

export interface Backing {
  recall(keys: readonly string[]): Promise<(string | undefined)[]>;
  remember(key: string, value: string): void;
}

const MAX_ENTRIES = 20_000;
const MAX_CHARACTERS = 32_000_000;
const SETTLED = ".settled";
const FEW_KEYS = 4;

/** Set once anything is stored for a scope. Without it, a long history that is new here needs no lookup per reply. */
const markOf = (scope: string) => new Slot(`${scope} mark`).name;

/** Records by reply: in memory, and sealed in the store when they matter after a restart. */
export class Ledger {
  readonly #backing: Backing;
  readonly #entries = new LRUCache<string, Entry>({ max: MAX_ENTRIES, maxSize: MAX_CHARACTERS });

  constructor(backing: Backing) {
    this.#backing = backing;
  }

  /** Asks the store about each reply once, so a running conversation costs one small lookup per request. */
  async read(scope: string, keys: readonly string[]): Promise<Entry[]> {
    const known = keys.map((key) => this.#entries.get(key));
    const open = keys.filter((_, index) => !known[index]?.asked);
    const hopeless = open.length > FEW_KEYS && (await this.#backing.recall([markOf(scope)]))[0] === undefined;
    const loaded =
      open.length === 0 ? [] : hopeless ? open.map((key) => this.#entryOf(key, undefined)) : await this.#load(open);
    let next = 0;
    return known.flatMap((entry) => (entry?.asked ? entry : (loaded[next++] ?? [])));
  }

  /** Whether `read` would give these entries again. Like `read`, it keeps them in memory. */
  holds(entries: readonly Entry[]): boolean {
    return entries.every((entry) => this.#entries.get(entry.key) === entry);
  }

  /** Unlike in the store, the latest record for a key wins: the host is about to continue from that reply. */
  write(scope: string, key: string, record: TurnRecord, shared: boolean): void {
    const text = shared ? writeExact(record) : "";
    // No other process can settle a record that it cannot read.
    this.#keep({ key, record, shared, guidance: undefined, asked: !shared }, text.length);
    if (!shared) return;
    const slot = new Slot(key);
    this.#backing.remember(slot.name, slot.seal(text));
    this.#backing.remember(markOf(scope), "1");
  }

  /** Returns whether the store was written to. */
  settle(scope: string, entry: Entry, guidance: Guidance): boolean {
    entry.guidance = guidance;
    if (!entry.shared && guidance.length === 0) return false;
    const slot = new Slot(entry.key);
    this.#backing.remember(slot.name + SETTLED, slot.seal(JSON.stringify([entry.record?.conversation, guidance])));
    this.#backing.remember(markOf(scope), "1");
    return true;
  }

  async #load(keys: readonly string[]): Promise<Entry[]> {
    const wanted = keys.map((key) => ({ key, slot: new Slot(key), held: this.#entries.has(key) }));
    const names = wanted.flatMap(({ slot, held }) => (held ? [slot.name + SETTLED] : [slot.name + SETTLED, slot.name]));
    const values = await this.#backing.recall(names);
    let next = 0;
    return wanted.map(({ key, slot, held }) => {
      const settled = slot.unseal(values[next++]);
      const entry = this.#entryOf(key, held ? undefined : slot.unseal(values[next++]));
      if (settled !== undefined) {
        const [conversation, guidance] = JSON.parse(settled) as [string | null, Guidance];
        // An earlier conversation that began in just the same way may have left this.
        if (conversation === null || conversation === entry.record?.conversation) entry.guidance ??= guidance;
      }
      return entry;
    });
  }

  /** Looks in memory again, because an identical request may have overtaken this one. */
  #entryOf(key: string, stored: string | undefined): Entry {
    let entry = this.#entries.get(key);
    if (!entry) {
      const record = stored === undefined ? undefined : (parseExact(stored) as TurnRecord);
      entry = { key, record, shared: record !== undefined, guidance: undefined, asked: true };
      this.#keep(entry, stored?.length ?? 0);
    }
    entry.asked = true;
    return entry;
  }

  #keep(entry: Entry, size: number): void {
    this.#entries.set(entry.key, entry, { size: entry.key.length + size });
  }
}
