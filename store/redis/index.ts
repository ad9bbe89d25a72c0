import { FORMAT_VERSION, profileId } from "../format.js";
import { newerFormat } from "../newer-format.js";
import { excessProfiles, excessRows, MAX_PROFILES } from "../prune.js";
import type { Profile } from "../schema.js";
import type { Batch, Store } from "../store.js";
import { type Client, Connection } from "./connection.js";
import { cellField, keysUnder, profileFrom, unstamped } from "./layout.js";
import { upgradeStep } from "./upgrade.js";
import { scriptInput, WRITE_SCRIPT } from "./write-script.js";

export interface RedisStoreOptions {
  /** What every key begins with. Default: "toolcoach:". */
  readonly prefix?: string | undefined;
  /** How long a conversation waits for the server. Writes and reports wait five times as long. Default: 1000. */
  readonly timeoutMs?: number | undefined;
  /** How many memos are kept, within 256 MiB. The oldest go first. Default: 500,000. */
  readonly maxMemos?: number | undefined;
}

/** A writer that has heard the answer will not send the batch again, so its marker need not stay for long. */
const ANSWERED_BATCH_MS = 600_000;
/** The size of all profiles together is known only by reading them. */
const MEASURE_EVERY_MS = 600_000;

/**
 * A store on a Redis or Valkey server, for a fleet. It connects on first use, and again after a failure.
 *
 * @example
 * const coach = createCoach({ store: redisStore("redis://127.0.0.1:6379") });
 */
export function redisStore(url: string, options: RedisStoreOptions = {}): Store {
  const { prefix = "toolcoach:", timeoutMs = 1000, maxMemos = 500_000 } = options;
  const connection = new Connection(url);
  const keys = keysUnder(prefix);
  const patientMs = 5 * timeoutMs;
  let measureAt = 0;
  let upgrading: Promise<void> | undefined;

  /** Runs beside conversations, which need not wait: frozen rules keep their keys. After a failure, it starts again. */
  async function upgrade(): Promise<void> {
    try {
      while (await connection.run(patientMs, (client) => upgradeStep(client, keys)));
    } catch {
      upgrading = undefined;
    }
  }

  /** For what a conversation reads. A report starts no upgrade, so it changes nothing. */
  async function readPromptly<T>(work: (client: Client) => Promise<T>): Promise<T> {
    const answer = await connection.runPromptly(timeoutMs, work);
    upgrading ??= upgrade();
    return answer;
  }

  function checkVersion(version: unknown): void {
    if (Number(version) > FORMAT_VERSION) throw newerFormat("The store", Number(version));
  }

  async function readProfiles(client: Client, ids: readonly string[]): Promise<Profile[]> {
    const [version, hashes] = await Promise.all([
      client.get(keys.version),
      Promise.all(ids.map((id) => client.hGetAll(keys.profile(id)))),
    ]);
    checkVersion(version);
    return ids.flatMap((id, index) => profileFrom(id, hashes[index] ?? {}) ?? []);
  }

  async function listProfiles(client: Client): Promise<Profile[]> {
    return readProfiles(client, [...(await client.sMembers(keys.profiles))].sort());
  }

  async function keepWithinBounds(client: Client, grown: readonly string[], now: number): Promise<void> {
    const removal = client.multi();
    for (const profile of await readProfiles(client, grown)) {
      const fields = excessRows(profile, now).flatMap((row) =>
        Object.keys(profile.rows[row] ?? {}).map((cell) => cellField(row, cell)),
      );
      if (fields.length > 0) removal.hDel(keys.profile(profileId(profile)), fields);
    }
    if (performance.now() >= measureAt || (await client.sCard(keys.profiles)) > MAX_PROFILES) {
      measureAt = performance.now() + MEASURE_EVERY_MS;
      for (const id of excessProfiles(await listProfiles(client), now).map(profileId)) {
        removal.del(keys.profile(id)).sRem(keys.profiles, id);
      }
    }
    await removal.exec();
  }

  async function write(client: Client, batch: Batch): Promise<void> {
    const input = scriptInput(keys, batch, maxMemos);
    const [version, ...grown] = (await client.eval(WRITE_SCRIPT, input)) as number[];
    checkVersion(version);
    if (batch.deltas.length === 0) return;
    const grownIds = grown.map((index) => input.keys[index - 1]?.slice(prefix.length) ?? "");
    if (grownIds.length > 0) await keepWithinBounds(client, grownIds, batch.at);
  }

  async function recall(client: Client, memoKeys: readonly string[], now: number): Promise<(string | undefined)[]> {
    return (await client.mGet(memoKeys.map(keys.memo))).map((text) => {
      const memo = text === null ? undefined : unstamped(text);
      return memo && memo.stamp > now ? String(memo.value) : undefined;
    });
  }

  return {
    defaultHost: "shared",
    read: (key) => readPromptly(async (client) => (await readProfiles(client, [profileId(key)]))[0]),
    list: () => connection.run(patientMs, listProfiles),
    async write(batch) {
      // A gateway waits for a batch of memos before it answers.
      if (batch.deltas.length === 0) return connection.runPromptly(timeoutMs, (client) => write(client, batch));
      await connection.run(patientMs, (client) => write(client, batch));
      // Its failure must not fail the write, or the batch could come again after the marker has gone.
      connection.run(timeoutMs, (client) => client.pExpire(keys.batch(batch.id), ANSWERED_BATCH_MS)).catch(() => {});
    },
    async recall(memoKeys, now) {
      return memoKeys.length === 0 ? [] : readPromptly((client) => recall(client, memoKeys, now));
    },
    async close() {
      await upgrading;
      await connection.close();
    },
  };
}
