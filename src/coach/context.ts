import { join } from "node:path";
import { defaultStoreFolder, fileStore } from "../../store/file/index.js";
import { dayOf, memoryStore, type Store } from "../../store/index.js";
import type { Context } from "../conversation/context.js";
import { CounterWriter } from "../counters/counter-writer.js";
import { Memos } from "../counters/memos.js";
import type { ProfileCache } from "../counters/profile-cache.js";
import { bounded, machineClass } from "../counters/profile-key.js";
import { STORE_TOPIC, StoreLink } from "../counters/store-link.js";
import { catalogueOf } from "../repair/catalogue.js";
import { UnofferedOptions } from "../repair/unoffered-options.js";
import { createRuntime, type Runtime } from "../runtime.js";
import { advance, lessonCatalogueOf, type RankedRule } from "../teaching/index.js";
import { Telemetry } from "../telemetry/index.js";
import { type CoachOptions, settingsOf } from "./options.js";

function storeOf(given: CoachOptions["store"], runtime: Runtime): { store: Store; folder?: string } {
  if (given && typeof given !== "string") {
    if (typeof given.write === "function") return { store: given };
    throw new TypeError("`store` must be a folder's path, or a Store.");
  }
  const folder = given || process.env.TOOLCOACH_STORE || runtime.safely(defaultStoreFolder);
  if (folder === undefined) return { store: memoryStore() };
  if (!/^\w{2,}:\/\//.test(folder)) {
    return { store: fileStore(folder, { onWarning: runtime.warn }), folder };
  }
  // The address is not repeated, since it may hold a password.
  const advice = 'must be a folder, not a URL. For Redis, pass `store: redisStore(url)` from "toolcoach/redis".';
  if (given) throw new TypeError(`A store given as a string ${advice}`);
  runtime.warn(`Nothing will be saved: in the library, TOOLCOACH_STORE ${advice}`);
  return { store: memoryStore() };
}

export function createContext(options: CoachOptions): Context {
  const settings = settingsOf(options);
  const runtime = createRuntime(options.now, options.onWarning);
  const catalogue = catalogueOf(options.modes);
  const lessonCatalogue = lessonCatalogueOf(catalogue, settings.policy);
  const { store, folder } = storeOf(options.store, runtime);
  const link = new StoreLink(store, runtime);

  const ownLog = typeof options.eventLog === "string" ? options.eventLog : undefined;
  const logFile = settings.eventLog ? (ownLog ?? (folder && join(folder, "events.jsonl"))) : undefined;
  const telemetry = new Telemetry({
    now: runtime.now,
    warn: (message) => runtime.warn(message, !ownLog && message.includes(String(logFile)) ? STORE_TOPIC : message),
    onEvent: options.onEvent,
    logFile,
    debug: settings.debug,
  });

  function reviewRules(cache: ProfileCache): readonly RankedRule[] {
    const now = runtime.now();
    const { rules, delta, changes } = advance(cache.profile, lessonCatalogue, now);
    cache.reviewedOn = dayOf(now);
    cache.revise(delta);
    for (const { subject, event } of changes) telemetry.rule(cache.key, subject, event);
    return rules;
  }

  return {
    ...runtime,
    settings,
    host: bounded(options.host || process.env.TOOLCOACH_HOST || store.defaultHost || machineClass()),
    repairOptions: { toolOptions: options.toolOptions, modes: options.modes, onWarning: (text) => runtime.warn(text) },
    unofferedOptions: new UnofferedOptions((text) => runtime.warn(text)),
    catalogue,
    lessonCatalogue,
    telemetry,
    link,
    counters: new CounterWriter(link, runtime, reviewRules),
    memos: new Memos(link, runtime),
    reviewRules,
  };
}
