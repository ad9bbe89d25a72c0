import { DAY_MS, FORMAT_VERSION, keepsGreater, profileId } from "../format.js";
import type { Batch } from "../store.js";
import { cellField, type Keys, recordField, stamped } from "./layout.js";

/** How late a writer that never heard the answer may send its batch again. */
const UNANSWERED_BATCH_MS = 30 * DAY_MS;

const ALL_MEMO_BYTES = 256 * 2 ** 20;

/** The start of both scripts. Their first keys are `sharedKeys`. */
export const PRELUDE = `
local version = tonumber(redis.call("GET", KEYS[1]))
if version and version > ${FORMAT_VERSION} then return { version } end

local function indexMemo(key, expiresAt)
  local bytes = #key + redis.call("STRLEN", key)
  if redis.call("ZADD", KEYS[3], expiresAt, bytes .. " " .. key) == 1 then redis.call("INCRBY", KEYS[4], bytes) end
end
`;

export const sharedKeys = (names: Keys): string[] => [names.version, names.profiles, names.memoIndex, names.memoBytes];

/**
 * `mergeInto`, run by the server in one step. After the clock and the cap on memos, the arguments come in fours: an
 * operation, the index of its key, and two operands. Answers with the stored format version, then the key index of
 * each profile that grew.
 */
export const WRITE_SCRIPT = `${PRELUDE}
redis.call("SET", KEYS[1], ${FORMAT_VERSION})

local now = tonumber(ARGV[1])
local answer = { ${FORMAT_VERSION} }
local function stamp(text) return text and tonumber(string.match(text, "^[^:]*")) or 0 end
local size

local function dropOldestMemo()
  local entry = redis.call("ZPOPMIN", KEYS[3])[1]
  -- A server that is short of memory may have evicted the index.
  if not entry then return redis.call("DEL", KEYS[4]) end
  local bytes, key = string.match(entry, "^(%d+) (.*)$")
  redis.call("DECRBY", KEYS[4], bytes)
  redis.call("DEL", key)
end

for _ = 1, redis.call("ZCOUNT", KEYS[3], "-inf", ARGV[1]) do dropOldestMemo() end

for i = 3, #ARGV, 4 do
  local operation, index, a, b = ARGV[i], tonumber(ARGV[i + 1]), ARGV[i + 2], ARGV[i + 3]
  local key = KEYS[index]
  if operation == "add" then
    redis.call("HINCRBYFLOAT", key, a, b)
  elseif operation == "raise" then
    if stamp(b) > stamp(redis.call("HGET", key, a)) then redis.call("HSET", key, a, b) end
  elseif operation == "open" then
    redis.call("SADD", KEYS[2], a)
    size = redis.call("HLEN", key)
  elseif operation == "close" then
    if redis.call("HLEN", key) > size then table.insert(answer, index) end
  elseif operation == "memo" then
    if stamp(redis.call("GET", key)) <= now then
      redis.call("SET", key, a, "PX", b)
      indexMemo(key, string.match(a, "^[^:]*"))
    end
  elseif operation == "once" then
    if not redis.call("SET", key, 1, "NX", "PX", ${UNANSWERED_BATCH_MS}) then return answer end
  end
end

for _ = tonumber(ARGV[2]) + 1, redis.call("ZCARD", KEYS[3]) do dropOldestMemo() end
while tonumber(redis.call("GET", KEYS[4]) or 0) > ${ALL_MEMO_BYTES} do dropOldestMemo() end
return answer
`;

export interface ScriptInput {
  readonly keys: string[];
  readonly arguments: string[];
}

export function scriptInput(names: Keys, batch: Batch, maxMemos: number): ScriptInput {
  const keys = sharedKeys(names);
  const operands = [String(batch.at), String(maxMemos)];
  const onLastKey = (operation: string, a = "", b = "") => operands.push(operation, String(keys.length), a, b);

  // Memos alone need no marker: writing one again changes nothing.
  if (batch.deltas.length > 0) {
    keys.push(names.batch(batch.id));
    onLastKey("once");
  }
  for (const delta of batch.deltas) {
    const id = profileId(delta);
    keys.push(names.profile(id));
    onLastKey("open", id);
    for (const [row, cells] of Object.entries(delta.rows)) {
      for (const [cell, value] of Object.entries(cells)) {
        if (value) onLastKey(keepsGreater(cell) ? "raise" : "add", cellField(row, cell), String(value));
      }
    }
    for (const [name, { revision, value }] of Object.entries(delta.records)) {
      onLastKey("raise", recordField(name), stamped(revision, value));
    }
    onLastKey("close");
  }
  for (const { key, value, expiresAt } of batch.memos) {
    if (expiresAt <= batch.at) continue;
    keys.push(names.memo(key));
    onLastKey("memo", stamped(expiresAt, value), String(Math.ceil(expiresAt - batch.at)));
  }
  return { keys, arguments: operands };
}
