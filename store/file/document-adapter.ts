import { copyFileSync, readFileSync, statSync } from "node:fs";
import type { SyncAdapter } from "lowdb";
import { Compile } from "typebox/schema";
import { FORMAT_VERSION } from "../format.js";
import { newerFormat } from "../newer-format.js";
import { DocumentSchema, type StoreDocument } from "../schema.js";
import { copyDecisions, decisionsFileFor } from "./decisions.js";
import { unlessMissing } from "./error-code.js";
import type { Lock } from "./lock.js";

export class CorruptStore extends Error {
  /** Named by the time of the damage, so that a write which fails again and again leaves one copy. */
  readonly keptAs: string;

  constructor(
    readonly file: string,
    reason: string,
  ) {
    const keptAs = `${file}.corrupt-${statSync(file).mtime.toISOString().replace(/[-:.]/g, "")}`;
    super(`${file} ${reason}. The next write keeps it as ${keptAs}, and starts again from the saved decisions.`);
    this.keptAs = keptAs;
  }
}

let validator: { Check(value: unknown): boolean } | undefined;

function parseDocument(file: string, text: string): StoreDocument {
  if (text.trim() === "") throw new CorruptStore(file, "is empty");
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

/** Null when there is no file. */
export function readDocument(file: string): StoreDocument | null {
  const text = unlessMissing(() => new TextDecoder().decode(readFileSync(file)));
  return text === undefined ? null : parseDocument(file, text);
}

/** Gives the saved decisions in place of a damaged file. */
export function readOrRecover(file: string, onDamage: (damage: CorruptStore) => void): StoreDocument | null {
  try {
    return readDocument(file);
  } catch (error) {
    if (!(error instanceof CorruptStore)) throw error;
    onDamage(error);
    const decisions = decisionsFileFor(file);
    return file === decisions ? null : readOrRecover(decisions, onDamage);
  }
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
    return readOrRecover(this.file, ({ file, keptAs, message }) => {
      // A copy: were it moved and the write then failed, the next would take the store for a new one.
      copyFileSync(file, keptAs);
      this.warn(message);
    });
  }

  write(document: StoreDocument): void {
    copyDecisions(this.file, document);
    this.committed = this.lock.commit(this.file, `${JSON.stringify(document)}\n`);
  }
}
