import { statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { LowSync } from "lowdb";
import { emptyDocument, profileId } from "../format.js";
import { applyBatch, copyOf } from "../merge.js";
import type { Profile } from "../schema.js";
import type { Batch, Memo, Store } from "../store.js";
import { LockedDocument, readDocument, readOrRecover } from "./document-adapter.js";
import { MemoFiles } from "./memo-files.js";
import { oldFrozenRules, upgradeFolder } from "./upgrade.js";
import { type LockedWork, withLock, withLockSync } from "./with-lock.js";

export { defaultStoreFolder } from "./default-folder.js";

export interface FileStoreOptions {
  /** Told about a damaged file, perhaps more than once. Default: `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export const documentFileIn = (folder: string): string => join(resolve(folder), "store.json");
const memoFilesIn = (folder: string) => new MemoFiles(join(resolve(folder), "memos-v2"));

/** A folder's memos, in groups. Changes nothing. */
export function* memosIn(folder: string, now: number): Generator<Memo[]> {
  yield* oldFrozenRules(folder, now);
  yield* memoFilesIn(folder).live(now);
}

/** A store in a folder, which any number of processes on one machine may share. Only writing creates it. */
export function fileStore(folder: string, { onWarning = process.emitWarning }: FileStoreOptions = {}): Store {
  const file = documentFileIn(folder);
  const lockFolder = `${file}.lock`;
  const memos = memoFilesIn(folder);
  let cached: { stamp: string; profiles: Map<string, Profile> } | undefined;
  let upgraded = false;

  /** Left to conversations, so that a report changes nothing. */
  function upgradeOnce(): void {
    if (upgraded) return;
    upgraded = true;
    try {
      upgradeFolder(dirname(file), memos);
    } catch (error) {
      onWarning(`The store in ${folder} could not be upgraded, and may still hold bounced calls: ${String(error)}`);
    }
  }

  /** Needs no lock, because the file is only ever replaced whole. */
  function profiles(): Map<string, Profile> {
    const stats = statSync(file, { throwIfNoEntry: false });
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
    if (cached?.stamp !== stamp) {
      const stored = readOrRecover(file, ({ message }) => onWarning(message))?.profiles ?? [];
      cached = { stamp, profiles: new Map(stored.map((profile) => [profileId(profile), profile])) };
    }
    return cached.profiles;
  }

  function merging(batch: Batch): LockedWork {
    return (lock) => {
      cached = undefined;
      const adapter = new LockedDocument(file, lock, onWarning);
      const database = new LowSync(adapter, emptyDocument());
      database.read();
      database.update((document) => applyBatch(document, batch));
      return adapter.committed;
    };
  }

  return {
    async read(key) {
      upgradeOnce();
      const profile = profiles().get(profileId(key));
      return profile && copyOf(profile);
    },
    // Unlike `read`, this rejects a damaged file: a report must not pass it off as an empty store.
    list: async () => readDocument(file)?.profiles ?? [],
    async write(batch) {
      memos.keep(batch.memos, batch.at);
      if (batch.deltas.length > 0) await withLock(lockFolder, merging(batch));
    },
    writeSync(batch) {
      memos.keep(batch.memos, batch.at);
      if (batch.deltas.length > 0) withLockSync(lockFolder, merging(batch));
    },
    async recall(keys, now) {
      upgradeOnce();
      return keys.map((key) => memos.recall(key, now));
    },
  };
}
