import { LRUCache } from "lru-cache";
import {
  type Batch,
  batchOf,
  bytesOf,
  copyOf,
  emptyProfile,
  excessProfiles,
  MAX_PROFILES,
  mergeInto,
  mergeSpellings,
  type Profile,
  type ProfileKey,
  profileId,
  readMerged,
} from "../../store/index.js";
import type { Runtime } from "../runtime.js";
import { FlushScheduler } from "./flush-scheduler.js";
import { ProfileCache } from "./profile-cache.js";
import type { StoreLink } from "./store-link.js";

const FLUSH_DELAY_MS = 1000;
/** A loop that never yields to timers must not pile up work for them. */
const MAX_UNPOSTED = 500;
/** A larger profile is not read for every new conversation, but only as often as other processes write. */
const LARGE_PROFILE_ROWS = 300;
const CACHE_BYTES = 16 * 2 ** 20;
const UNSENT = "Shutting down with counts that have not reached the store. They will be lost.";

/** Something that holds counts which are not in a cache yet. */
export interface Postable {
  post(): void;
}

/** Keeps the caches, and carries their changes to the store, off the call path and exactly once. */
export class CounterWriter {
  readonly #caches = new LRUCache<string, ProfileCache>({
    max: MAX_PROFILES,
    maxSize: CACHE_BYTES,
    sizeCalculation: ({ profile }) => bytesOf(profile),
  });
  readonly #unposted = new Set<Postable>();
  readonly #changed = new Set<ProfileCache>();
  readonly #scheduler: FlushScheduler;
  /** Sent, and not known to have arrived. It is sent again as it is, so that the store can tell by its id. */
  #unconfirmed: Batch | undefined;
  #writes = 0;

  constructor(
    private readonly link: StoreLink,
    private readonly runtime: Runtime,
    /** Brings a cache's rules up to date before it is written. */
    private readonly review: (cache: ProfileCache) => void,
  ) {
    this.#scheduler = new FlushScheduler(FLUSH_DELAY_MS, link, {
      isEmpty: () => !this.#unconfirmed && this.#unposted.size === 0 && this.#changed.size === 0,
      send: () => this.#send(),
      atExit: () => [this.#unconfirmed, this.#takeBatch()],
      onUnsent: () => runtime.warnAtShutdown(UNSENT),
    });
  }

  cacheOf(key: ProfileKey): ProfileCache {
    const id = profileId(key);
    let cache = this.#caches.get(id);
    if (!cache) {
      cache = new ProfileCache(key, this.runtime.now, this.#onChange);
      this.#caches.set(id, cache);
    }
    return cache;
  }

  postLater(counts: Postable): void {
    if (this.#unposted.size >= MAX_UNPOSTED) this.postAll();
    this.#unposted.add(counts);
    this.#scheduler.schedule();
  }

  postAll(): void {
    for (const counts of this.#unposted) this.runtime.safely(() => counts.post());
    this.#unposted.clear();
  }

  /** Picks up what other processes wrote. If the store fails, the cache stays as it was. */
  refresh(cache: ProfileCache): Promise<void> {
    if (performance.now() < cache.freshUntil) return Promise.resolve();
    cache.loading ??= this.#load(cache).finally(() => {
      cache.loading = undefined;
    });
    return cache.loading;
  }

  /** False when the store would not take everything. */
  async flush(): Promise<boolean> {
    await this.#scheduler.flush();
    return this.#unconfirmed === undefined;
  }

  async close(): Promise<void> {
    await this.#scheduler.close();
    if (this.#unconfirmed) this.runtime.warnAtShutdown(UNSENT);
  }

  /** Every profile, with this process's latest counts even where the store would not take them. */
  async profiles(): Promise<Profile[]> {
    await this.flush();
    const stored = await this.link.list();
    const profiles = new Map(mergeSpellings(stored ?? []).map((profile) => [profileId(profile), profile]));
    for (const [id, cache] of this.#caches.entries()) {
      const hasCounts = Object.keys(cache.profile.rows).length > 0;
      if (hasCounts && (!stored || this.#unconfirmed)) profiles.set(id, copyOf(cache.profile));
    }
    return [...profiles.values()];
  }

  readonly #onChange = (cache: ProfileCache): void => {
    if (this.#changed.has(cache)) return;
    this.#changed.add(cache);
    this.#scheduler.schedule();
    if (this.#changed.size === MAX_UNPOSTED) queueMicrotask(() => void this.flush());
    if (this.#changed.size < 2 * MAX_PROFILES) return;
    // The store is not keeping up. Drop what it would have pruned on arrival.
    const deltas = [...this.#changed].map(({ delta }) => delta);
    const excess = new Set(excessProfiles(deltas, this.runtime.now()));
    for (const each of this.#changed) if (excess.has(each.delta) && this.#changed.delete(each)) each.takeDelta();
  };

  async #load(cache: ProfileCache): Promise<void> {
    const sentBefore = this.#unconfirmed;
    const writes = this.#writes;
    const stored = await this.link.read("read", (store) => readMerged(store, cache.key));
    if (!stored) return;
    const profile = stored.answer ?? emptyProfile(cache.key);
    this.runtime.safely(() => {
      // The answer may or may not hold an unconfirmed write. Records can be merged either way; counts cannot.
      if (cache.loaded && (sentBefore || writes !== this.#writes)) {
        mergeInto(cache.profile, { ...profile, rows: {} });
        return;
      }
      const id = profileId(cache.key);
      const unconfirmed = this.#unconfirmed?.deltas.filter((delta) => profileId(delta) === id) ?? [];
      cache.profile = [...unconfirmed, cache.delta].reduce(mergeInto, profile);
      if (!cache.loaded) this.#measure(cache);
      cache.loaded = true;
      if (Object.keys(profile.rows).length > LARGE_PROFILE_ROWS) cache.freshUntil = performance.now() + FLUSH_DELAY_MS;
    });
  }

  /** The LRU sizes an entry only when it is added. */
  #measure(cache: ProfileCache): void {
    const id = profileId(cache.key);
    if (this.#caches.peek(id) === cache && this.#caches.delete(id)) this.#caches.set(id, cache);
  }

  #takeBatch(): Batch | undefined {
    this.postAll();
    for (const cache of this.#changed) {
      this.runtime.safely(() => this.review(cache));
      this.#measure(cache);
    }
    const deltas = [...this.#changed].map((cache) => cache.takeDelta());
    this.#changed.clear();
    return deltas.length > 0 ? batchOf(this.runtime.now(), deltas) : undefined;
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
    if (!(await this.link.write(batch))) return;
    this.#unconfirmed = undefined;
    // A cache whose read failed is not that of a new model. Its open conversations would never ask again.
    const caches = batch.deltas.map((delta) => this.#caches.peek(profileId(delta)));
    await Promise.all(caches.map((cache) => cache?.loaded === false && this.refresh(cache)));
  }
}
