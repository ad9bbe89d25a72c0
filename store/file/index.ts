import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import { LowSync } from "lowdb";
import { emptyDocument, profileId } from "../format.js";
import { applyBatch, copyOf } from "../merge.js";
import type { Profile } from "../schema.js";
import type { Batch, Store } from "../store.js";
import { CorruptStore, LockedDocument, readDocument } from "./document-adapter.js";
import { MemoFiles } from "./memo-files.js";
import { type LockedWork, withLock, withLockSync } from "./with-lock.js";

export { defaultStoreFolder } from "./default-folder.js";

export interface FileStoreOptions {
  /** Told once about a corrupt file. Default: `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export const documentFileIn = (folder: string): string => join(resolve(folder), "store.json");
export const memoFilesIn = (folder: string): MemoFiles => new MemoFiles(join(resolve(folder), "memos"));

/** A store in a folder, which any number of processes on one machine may share. Only writing creates it. */
export function fileStore(folder: string, { onWarning = process.emitWarning }: FileStoreOptions = {}): Store {
  const file = documentFileIn(folder);
  const lockFolder = `${file}.lock`;
  const memos = memoFilesIn(folder);
  let cached: { stamp: string; profiles: Map<string, Profile> } | undefined;
  let warned = false;

  function warnOnce(message: string): void {
    if (!warned) onWarning(message);
    warned = true;
  }

  /** Needs no lock, because the file is only ever replaced whole. */
  function profiles(): Map<string, Profile> {
    const stats = statSync(file, { throwIfNoEntry: false });
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
    if (cached?.stamp !== stamp) {
      const stored = readDocument(file)?.profiles ?? [];
      cached = { stamp, profiles: new Map(stored.map((profile) => [profileId(profile), profile])) };
    }
    return cached.profiles;
  }

  function merging(batch: Batch): LockedWork {
    return (lock) => {
      cached = undefined;
      const adapter = new LockedDocument(file, lock, warnOnce);
      const database = new LowSync(adapter, emptyDocument());
      database.read();
      database.update((document) => applyBatch(document, batch));
      return adapter.committed;
    };
  }

  return {
    async read(key) {
      try {
        const profile = profiles().get(profileId(key));
        return profile && copyOf(profile);
      } catch (error) {
        if (!(error instanceof CorruptStore)) throw error;
        warnOnce(error.message);
        return undefined;
      }
    },
    // Unlike `read`, this rejects a corrupt file: a report must not pass it off as an empty store.
    list: async () => [...profiles().values()].map(copyOf),
    async write(batch) {
      memos.keep(batch.memos, batch.at);
      if (batch.deltas.length > 0) await withLock(lockFolder, merging(batch));
    },
    writeSync(batch) {
      memos.keep(batch.memos, batch.at);
      if (batch.deltas.length > 0) withLockSync(lockFolder, merging(batch));
    },
    recall: async (keys, now) => keys.map((key) => memos.recall(key, now)),
  };
}
