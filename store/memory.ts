import { emptyDocument } from "./format.js";
import { MemoTable } from "./memos.js";
import { applyBatch, copyOf } from "./merge.js";
import type { Batch, Store } from "./store.js";

const ALL_MEMO_BYTES = 16 * 2 ** 20;

/** A store that lasts as long as the process. Several coaches may share one. */
export function memoryStore(): Store {
  const document = emptyDocument();
  const memos = new MemoTable(ALL_MEMO_BYTES);
  return {
    async read({ host, endpoint, model }) {
      const found = document.profiles.find((p) => p.model === model && p.endpoint === endpoint && p.host === host);
      return found && copyOf(found);
    },
    list: async () => document.profiles.map(copyOf),
    async write(batch: Batch) {
      applyBatch(document, batch);
      for (const memo of batch.memos) memos.add(memo, batch.at);
    },
    recall: async (keys, now) => keys.map((key) => memos.get(key, now)),
  };
}
