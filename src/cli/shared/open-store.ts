import { existsSync, statSync } from "node:fs";
import { hasCode } from "../../../store/file/error-code.js";
import { defaultStoreFolder, fileStore } from "../../../store/file/index.js";
import type { Store } from "../../../store/index.js";
import type { StoreFlags } from "./flags.js";

/** Standard error, because standard output carries data. */
export function printWarning(message: string): void {
  console.error(`toolcoach: warning: ${message}`);
}

async function openRedis(url: string): Promise<Store> {
  const { redisStore } = await import("../../../store/redis/index.js").catch((error: unknown) => {
    if (!hasCode(error, "ERR_MODULE_NOT_FOUND")) throw error;
    throw new Error("A Redis store needs the redis package. Install it beside toolcoach: npm install redis");
  });
  return redisStore(url);
}

function asFolder(path: string): string {
  if (existsSync(path) && statSync(path).isFile()) throw new Error(`A store is a folder, and ${path} is a file.`);
  return path;
}

/** What a coach takes as `store`. A folder stays a path, so that the coach keeps its event log there too. */
export async function storeOption({ store }: StoreFlags): Promise<string | Store> {
  if (!store) return defaultStoreFolder();
  const scheme = /^([a-z][a-z\d+.-]+):\/\//i.exec(store)?.[1]?.toLowerCase();
  if (scheme === undefined) return asFolder(store);
  if (scheme === "redis" || scheme === "rediss") return openRedis(store);
  throw new Error(`A store is a folder or a redis:// or rediss:// URL. It cannot begin with ${scheme}://`);
}

export async function openStore(flags: StoreFlags): Promise<Store> {
  const store = await storeOption(flags);
  return typeof store === "string" ? fileStore(store, { onWarning: printWarning }) : store;
}
