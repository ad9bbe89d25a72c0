import { readFileSync, renameSync } from "node:fs";
import type { SyncAdapter } from "lowdb";
import { Compile } from "typebox/schema";
import { FORMAT_VERSION } from "../format.js";
import { newerFormat } from "../newer-format.js";
import { DocumentSchema, type StoreDocument } from "../schema.js";
import { unlessMissing } from "./error-code.js";
import type { Lock } from "./lock.js";

export class CorruptStore extends Error {
  constructor(file: string, reason: string) {
    super(`${file} ${reason}. The next write keeps it as ${file}.corrupt-TIME and starts a new store.`);
  }
}

let validator: { Check(value: unknown): boolean } | undefined;

function parseDocument(file: string, text: string): StoreDocument {
  let parsed: { version?: unknown } | null;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new CorruptStore(file, "is not valid JSON");
  }
  const version = parsed?.version;
  if (typeof version === "number" && version > FORMAT_VERSION) throw newerFormat(file, version);
  validator ??= Compile(DocumentSchema as object);
  if (!validator.Check(parsed)) throw new CorruptStore(file, "does not hold a toolcoach store");
  return parsed as StoreDocument;
}

/** Null when there is nothing to lose: no file, or an empty one. */
export function readDocument(file: string): StoreDocument | null {
  const text = unlessMissing(() => new TextDecoder().decode(readFileSync(file)));
  return text?.trim() ? parseDocument(file, text) : null;
}

/** A lowdb adapter for one read and one write under a lock. lowdb's own share a temporary file and do not sync. */
export class LockedDocument implements SyncAdapter<StoreDocument> {
  committed = false;

  constructor(
    private readonly file: string,
    private readonly lock: Lock,
    private readonly warn: (message: string) => void,
  ) {}

  read(): StoreDocument | null {
    try {
      return readDocument(this.file);
    } catch (error) {
      if (!(error instanceof CorruptStore)) throw error;
      const time = new Date().toISOString().replace(/[-:.]/g, "");
      renameSync(this.file, `${this.file}.corrupt-${time}-${crypto.randomUUID().slice(0, 8)}`);
      this.warn(error.message);
      return null;
    }
  }

  write(document: StoreDocument): void {
    this.committed = this.lock.commit(this.file, `${JSON.stringify(document)}\n`);
  }
}
