import { LRUCache } from "lru-cache";
import {
  type Batch,
  batchOf,
  copyOf,
  emptyProfile,
  excessProfiles,
  MAX_PROFILES,
  mergeInto,
  type Profile,
  type ProfileKey,
  profileId,
} from "../../store/index.js";
import type { Edge } from "./edge.js";
import { Ledger } from "./ledger.js";
import { ModeSums } from "./mode-sums.js";
import { Outbox } from "./outbox.js";
import type { StoreLink } from "./store-link.js";

const FLUSH_DELAY_MS = 1000;
/** A loop that never yields to timers must not pile up work for them. */
const MAX_UNPOSTED = 500;
/** A larger profile is not read for every new conversation, but only as often as other processes write. */
const LARGE_PROFILE_ROWS = 300;

/** Something that holds counts which are not in a ledger yet. */
export interface Postable {
  readonly ledger: Ledger;
  /** Leaves the modes' counts in `modeSums`, which many conversations share. */
  postWith(modeSums: ModeSums): void;
}

/** Keeps the ledgers, and carries their changes to the store, off the call path and exactly once. */
export class Books {
  readonly #ledgers = new LRUCache<string, Ledger>({ max: MAX_PROFILES });
  readonly #unposted = new Set<Postable>();
  readonly #changed = new Set<Ledger>();
  readonly #outbox: Outbox;
  /** Sent, and not known to have arrived. It is sent again as it is, so that the store can tell by its id. */
  #unconfirmed: Batch | undefined;
  #writes = 0;

  constructor(
    private readonly link: StoreLink,
    private readonly edge: Edge,
    /** Brings a ledger's rules up to date before it is written. */
    private readonly review: (ledger: Ledger) => void,
  ) {
    this.#outbox = new Outbox(FLUSH_DELAY_MS, link, {
      isEmpty: () => !this.#unconfirmed && this.#unposted.size === 0 && this.#changed.size === 0,
      send: () => this.#send(),
      atExit: () => [this.#unconfirmed, this.#takeBatch()],
    });
  }

  ledgerOf(key: ProfileKey): Ledger {
    const id = profileId(key);
    let ledger = this.#ledgers.get(id);
    if (!ledger) {
      ledger = new Ledger(key, this.edge.now, this.#onChange);
      this.#ledgers.set(id, ledger);
    }
    return ledger;
  }

  postLater(counts: Postable): void {
    if (this.#unposted.size >= MAX_UNPOSTED) this.postAll();
    this.#unposted.add(counts);
    this.#outbox.schedule();
  }

  postAll(): void {
    const sums = new Map<Ledger, ModeSums>();
    for (const counts of this.#unposted) {
      const modeSums = sums.get(counts.ledger) ?? new ModeSums();
      sums.set(counts.ledger, modeSums);
      this.edge.safely(() => counts.postWith(modeSums));
    }
    this.#unposted.clear();
    for (const [ledger, modeSums] of sums) this.edge.safely(() => modeSums.post(ledger));
  }

  /** Picks up what other processes wrote. If the store fails, the ledger stays as it was. */
  refresh(ledger: Ledger): Promise<void> {
    if (performance.now() < ledger.freshUntil) return Promise.resolve();
    ledger.loading ??= this.#load(ledger).finally(() => {
      ledger.loading = undefined;
    });
    return ledger.loading;
  }

  /** False when the store would not take everything. */
  async flush(): Promise<boolean> {
    await this.#outbox.flush();
    return this.#unconfirmed === undefined;
  }

  close(): Promise<void> {
    return this.#outbox.close();
  }

  /** Every profile, with this process's latest counts even where the store would not take them. */
  async profiles(): Promise<Profile[]> {
    await this.flush();
    const stored = await this.link.patiently((store) => store.list());
    const profiles = new Map(stored?.answer.map((profile) => [profileId(profile), profile]));
    for (const [id, ledger] of this.#ledgers.entries()) {
      const hasCounts = Object.keys(ledger.profile.rows).length > 0;
      if (hasCounts && (!stored || this.#unconfirmed)) profiles.set(id, copyOf(ledger.profile));
    }
    return [...profiles.values()];
  }

  readonly #onChange = (ledger: Ledger): void => {
    if (this.#changed.has(ledger)) return;
    this.#changed.add(ledger);
    this.#outbox.schedule();
    if (this.#changed.size === MAX_UNPOSTED) queueMicrotask(() => void this.flush());
    if (this.#changed.size < 2 * MAX_PROFILES) return;
    // The store is not keeping up. Drop what it would have pruned on arrival.
    const deltas = [...this.#changed].map(({ delta }) => delta);
    const excess = new Set(excessProfiles(deltas, this.edge.now()));
    for (const each of this.#changed) if (excess.has(each.delta) && this.#changed.delete(each)) each.takeDelta();
  };

  async #load(ledger: Ledger): Promise<void> {
    const sentBefore = this.#unconfirmed;
    const writes = this.#writes;
    const stored = await this.link.read((store) => store.read(ledger.key));
    if (!stored) return;
    const profile = stored.answer ?? emptyProfile(ledger.key);
    this.edge.safely(() => {
      // The answer may or may not hold an unconfirmed write. Records can be merged either way; counts cannot.
      if (ledger.loaded && (sentBefore || writes !== this.#writes)) {
        mergeInto(ledger.profile, { ...profile, rows: {} });
        return;
      }
      const id = profileId(ledger.key);
      const unconfirmed = this.#unconfirmed?.deltas.filter((delta) => profileId(delta) === id) ?? [];
      ledger.profile = [...unconfirmed, ledger.delta].reduce(mergeInto, profile);
      ledger.loaded = true;
      if (Object.keys(profile.rows).length > LARGE_PROFILE_ROWS) ledger.freshUntil = performance.now() + FLUSH_DELAY_MS;
    });
  }

  #takeBatch(): Batch | undefined {
    this.postAll();
    for (const ledger of this.#changed) this.edge.safely(() => this.review(ledger));
    const deltas = [...this.#changed].map((ledger) => ledger.takeDelta());
    this.#changed.clear();
    return deltas.length > 0 ? batchOf(this.edge.now(), deltas) : undefined;
  }

  async #send(): Promise<void> {
    this.postAll();
    if (this.#unconfirmed) await this.#write(this.#unconfirmed);
    const batch = this.#unconfirmed ? undefined : this.#takeBatch();
    if (batch) await this.#write(batch);
  }

  async #write(batch: Batch): Promise<void> {
    this.#unconfirmed = batch;
    this.#writes++;
    if (await this.link.write(batch)) this.#unconfirmed = undefined;
  }
}
