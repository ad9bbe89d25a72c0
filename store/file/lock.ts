import { chmodSync, chownSync, readdirSync, renameSync, rmdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { hasCode, unlessMissing } from "./error-code.js";
import { makeFolder, PRIVATE_FILE } from "./make-folder.js";

/*
 * A lock is a folder, held by the process whose claim is the only file in it. Claims have unique names, so removing a
 * stale one can never remove a newer one. The claim is also the holder's temporary file: a holder that was taken for
 * dead finds nothing to rename, and cannot overwrite its successor's work.
 */

const STALE_AFTER_MS = 3000;

export interface Lock {
  /**
   * Replaces `file` atomically, which also gives up the lock. False when the lock was lost and nothing was written.
   * The new file has the permissions of `like`, and is private if there is no such file.
   */
  commit(file: string, text: string, like?: string): boolean;
  release(): void;
}

function machine(): string {
  return Buffer.from(hostname()).toString("base64url");
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return !hasCode(error, "ESRCH");
  }
}

function isStale(folder: string, claim: string): boolean {
  const [pid, owner] = claim.split(".");
  if (owner === machine() && !isRunning(Number(pid))) return true;
  const modified = statSync(join(folder, claim), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  // A claim from the future is one made before the clock was set back.
  return Math.abs(Date.now() - modified) > STALE_AFTER_MS;
}

function claimsIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder)) ?? [];
}

function copyPermissions(from: string, to: string): void {
  const stats = statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  try {
    chmodSync(to, stats.mode);
    // Otherwise a command that root runs would take a private file away from its service.
    chownSync(to, stats.uid, stats.gid);
  } catch (error) {
    if (!hasCode(error, "EPERM", "EINVAL", "ENOTSUP")) throw error;
  }
}

/** Takes the lock if it is free or its holder is gone. Never waits. */
export function tryLock(folder: string): Lock | undefined {
  for (const claim of claimsIn(folder)) {
    if (!isStale(folder, claim)) return undefined;
    rmSync(join(folder, claim), { force: true, recursive: true });
  }

  const name = `${process.pid}.${machine()}.${Math.random().toString(36).slice(2)}`;
  const claim = join(folder, name);

  function release(): void {
    rmSync(claim, { force: true });
    try {
      rmdirSync(folder);
    } catch {
      // Another process has already claimed or removed it.
    }
  }

  function commit(file: string, text: string, like = file): boolean {
    const committed = unlessMissing(() => {
      // "r+" does not bring back a claim that was removed.
      writeFileSync(claim, text, { flag: "r+", flush: true });
      copyPermissions(like, claim);
      renameSync(claim, file);
      return true;
    });
    return committed ?? false;
  }

  makeFolder(folder);
  unlessMissing(() => writeFileSync(claim, "", { flag: "wx", mode: PRIVATE_FILE }));
  // Of two that claim at once, at least one sees the other and steps back.
  const claims = claimsIn(folder);
  if (claims.length === 1 && claims[0] === name) return { commit, release };
  release();
  return undefined;
}
