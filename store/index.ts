export * from "./format.js";
export { memoryStore } from "./memory.js";
export { MemoTable } from "./memos.js";
export { applyBatch, copyOf, mergeInto, mergeRow } from "./merge.js";
export { excessProfiles, excessRows, MAX_PROFILES, prune } from "./prune.js";
// Types only: the schemas load TypeBox, so a back end that checks a document imports ./schema.js itself.
export type {
  ArmCounts,
  LifeEvent,
  ProbeVerdict,
  Profile,
  RecordValues,
  RuleRecord,
  StoreDocument,
  Verdict,
} from "./schema.js";
export { bytesOf, MAX_MEMO_BYTES } from "./size.js";
export { canonicalEndpoint, canonicalKey, canonicalModel, mergeSpellings, readMerged } from "./spellings.js";
export { type Batch, batchOf, FROZEN_RULES, type Memo, type Store } from "./store.js";
