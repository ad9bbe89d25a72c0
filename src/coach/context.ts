import { join } from "node:path";
import { defaultStoreFolder, fileStore } from "../../store/file/index.js";
import { dayOf, memoryStore, type Store } from "../../store/index.js";
import { type Catalogue, catalogueOf } from "../repair/catalogue.js";
import type { RepairOptions } from "../repair/types.js";
import { advance, type RankedRule, type Syllabus, syllabusOf } from "../teaching/index.js";
import { createTelemetry, type Telemetry } from "../telemetry/index.js";
import { Books } from "./books.js";
import { createEdge, type Edge } from "./edge.js";
import { bounded, machineClass } from "./identity.js";
import type { Ledger } from "./ledger.js";
import { Memos } from "./memos.js";
import { type CoachOptions, type Settings, settingsOf } from "./options.js";
import { STORE_TOPIC, StoreLink } from "./store-link.js";

/** What all of one coach's conversations share. */
export interface Context extends Edge {
  readonly settings: Settings;
  readonly host: string;
  readonly repairOptions: RepairOptions;
  readonly catalogue: Catalogue;
  readonly syllabus: Syllabus;
  readonly telemetry: Telemetry;
  readonly link: StoreLink;
  readonly books: Books;
  readonly memos: Memos;
  /** Graduates, judges and retires what is due, and returns the rules as they then stand. */
  reviewRules(ledger: Ledger): readonly RankedRule[];
}

function storeOf(given: CoachOptions["store"], edge: Edge): { store: Store; folder?: string } {
  if (given && typeof given !== "string") {
    if (typeof given.write === "function") return { store: given };
    throw new TypeError("`store` must be a folder's path, or a Store.");
  }
  const folder = given || process.env.TOOLCOACH_STORE || edge.safely(defaultStoreFolder);
  if (folder === undefined) return { store: memoryStore() };
  if (!/^\w{2,}:\/\//.test(folder)) {
    return { store: fileStore(folder, { onWarning: (message) => edge.warn(message, STORE_TOPIC) }), folder };
  }
  // The address is not repeated, since it may hold a password.
  const advice = 'must be a folder, not a URL. For Redis, pass `store: redisStore(url)` from "toolcoach/redis".';
  if (given) throw new TypeError(`A store given as a string ${advice}`);
  edge.warn(`Nothing will be saved: in the library, TOOLCOACH_STORE ${advice}`);
  return { store: memoryStore() };
}

export function createContext(options: CoachOptions): Context {
  const settings = settingsOf(options);
  const edge = createEdge(options.now, options.onWarning);
  const catalogue = catalogueOf(options.modes);
  const syllabus = syllabusOf(catalogue, settings.policy);
  const { store, folder } = storeOf(options.store, edge);
  const link = new StoreLink(store, edge);

  const ownLog = typeof options.eventLog === "string" ? options.eventLog : undefined;
  const logFile = settings.eventLog ? (ownLog ?? (folder && join(folder, "events.jsonl"))) : undefined;
  const telemetry = createTelemetry({
    now: edge.now,
    warn: (message) => edge.warn(message, !ownLog && message.includes(String(logFile)) ? STORE_TOPIC : message),
    onEvent: options.onEvent,
    logFile,
    debug: settings.debug,
  });

  function reviewRules(ledger: Ledger): readonly RankedRule[] {
    const now = edge.now();
    const { rules, delta, changes } = advance(ledger.profile, syllabus, now);
    ledger.reviewedOn = dayOf(now);
    ledger.revise(delta);
    for (const { mode, event } of changes) telemetry.rule(ledger.key, mode, event);
    return rules;
  }

  return {
    ...edge,
    settings,
    host: bounded(options.host || process.env.TOOLCOACH_HOST || store.defaultHost || machineClass()),
    repairOptions: { toolOptions: options.toolOptions, modes: options.modes, onWarning: (text) => edge.warn(text) },
    catalogue,
    syllabus,
    telemetry,
    link,
    books: new Books(link, edge, reviewRules),
    memos: new Memos(link, edge),
    reviewRules,
  };
}
