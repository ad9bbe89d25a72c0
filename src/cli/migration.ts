import { existsSync, realpathSync } from "node:fs";
import { hostname } from "node:os";
import { defaultStoreFolder, documentFileIn, fileStore, memosIn } from "../../store/file/index.js";
import {
  batchOf,
  canonicalKey,
  mergeSpellings,
  nameOf,
  type Profile,
  partsOf,
  profileId,
  recordOf,
  type Store,
} from "../../store/index.js";
import { bounded, digest } from "../counters/profile-key.js";
import type { StoreFlags } from "./shared/flags.js";
import { openStore } from "./shared/open-store.js";

export interface Migration {
  /** Profiles that this run added. */
  copied: number;
  /** Profiles that an earlier run had added, and those of them that have changed in the folder since. */
  skipped: number;
  changedSince: number;
  memos: number;
}

/** How a default host name ends: in the machine's cores and memory. */
const MACHINE_CLASS = /-\d+c-\d+g$/;

const markerOf = (text: string) => nameOf("migration", [digest(text)]);

/** The target's own decisions stand, and a trial that runs there takes no data from another. */
function contribution(profile: Profile, existing: Profile | undefined): Pick<Profile, "rows" | "records"> {
  if (existing === undefined) return profile;
  const rows = Object.entries(profile.rows).filter(([name]) => {
    const [table, mode] = partsOf(name);
    return table !== "arm" || recordOf(existing, "rule", mode) === undefined;
  });
  const records = Object.entries(profile.records).filter(([name]) => existing.records[name] === undefined);
  return { rows: Object.fromEntries(rows), records: Object.fromEntries(records) };
}

async function copyInto(target: Store, folder: string, host: string | undefined): Promise<Migration> {
  const migration = { copied: 0, skipped: 0, changedSince: 0, memos: 0 };
  const now = Date.now();
  const stored = new Map(mergeSpellings(await target.list()).map((profile) => [profileId(profile), profile]));
  const deltas: Profile[] = [];
  for (const profile of await fileStore(folder).list()) {
    // Coaches that name no host will look under the target's default, so that is where unnamed profiles go.
    const unnamed = MACHINE_CLASS.test(profile.host);
    const moved = { ...profile, host: host ?? (unnamed ? target.defaultHost : undefined) ?? profile.host };
    const existing = stored.get(profileId(canonicalKey(moved)));
    // Written with the counts, these make a second run add nothing, also from a copy of the folder.
    const byPlace = markerOf(`${hostname()} ${folder} ${profileId(profile)}`);
    const byContent = markerOf(JSON.stringify(profile));
    if (existing?.records[byPlace] || existing?.records[byContent]) {
      migration.skipped++;
      if (!existing.records[byContent]) migration.changedSince++;
      continue;
    }
    const { rows, records } = contribution(profile, existing);
    const marker = { revision: 1, value: { at: now } };
    deltas.push({ ...moved, rows, records: { ...records, [byPlace]: marker, [byContent]: marker } });
  }
  await target.write(batchOf(now, deltas));
  migration.copied = deltas.length;

  for (const memos of memosIn(folder, now)) {
    if (memos.length > 0) await target.write(batchOf(now, [], memos));
    migration.memos += memos.length;
  }
  return migration;
}

export async function migrate(from = defaultStoreFolder(), flags: StoreFlags & { host?: string }): Promise<Migration> {
  if (from.includes("://")) throw new Error("The argument is the folder to copy from. Give the target as --store URL.");
  if (!existsSync(documentFileIn(from))) throw new Error(`There is no store in ${from}.`);
  const folder = realpathSync(from);
  const to = flags.store || defaultStoreFolder();
  if (existsSync(to) && realpathSync(to) === folder) {
    throw new Error(`${from} is both the source and the target. Name the target with --store.`);
  }
  const target = await openStore(flags);
  try {
    return await copyInto(target, folder, flags.host ? bounded(flags.host) : undefined);
  } finally {
    await target.close?.();
  }
}

export function describeMigration({ copied, skipped, changedSince, memos }: Migration): string {
  const lines = [`Profiles copied: ${copied}`, `Conversation memos copied: ${memos}`];
  if (skipped > 0) lines.push(`Profiles skipped, because an earlier run copied them: ${skipped}`);
  if (changedSince > 0)
    lines.push(`Of those, ${changedSince} changed in the folder since. The changes were not copied.`);
  return [...lines, "The folder was left as it is."].join("\n");
}
