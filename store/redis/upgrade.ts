import { FROZEN_RULES } from "../store.js";
import type { Client } from "./connection.js";
import type { Keys } from "./layout.js";
import { PRELUDE, sharedKeys } from "./write-script.js";

/** Few enough that the server's other clients hardly wait. */
const MEMOS_PER_STEP = 1000;

const UPGRADE_SCRIPT = `${PRELUDE}
local old = redis.call("ZPOPMIN", KEYS[5], ${MEMOS_PER_STEP})
for i = 1, #old, 2 do
  if string.sub(old[i], 1, #ARGV[1]) == ARGV[1] then indexMemo(old[i], old[i + 1]) else redis.call("DEL", old[i]) end
end
return #old
`;

/**
 * Takes some memos off the index of version 0.1: frozen rules join the current index, and the others, which may hold
 * bounced calls, are deleted. A step is atomic, so any number of processes may share the work. False when none is left.
 */
export async function upgradeStep(client: Client, keys: Keys): Promise<boolean> {
  if (!(await client.exists(keys.oldMemoIndex))) return false;
  const input = { keys: [...sharedKeys(keys), keys.oldMemoIndex], arguments: [keys.memo(FROZEN_RULES)] };
  // A store of a newer version answers with a list.
  return typeof (await client.eval(UPGRADE_SCRIPT, input)) === "number";
}
