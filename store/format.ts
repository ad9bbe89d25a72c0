import type { Profile, RecordValues, StoreDocument } from "./schema.js";

export const FORMAT_VERSION = 1;
export const DAY_MS = 86_400_000;

export interface ProfileKey {
  readonly host: string;
  /** "" when none was given. */
  readonly endpoint: string;
  readonly model: string;
}

type Outcome = "clean" | "repaired" | "bounced";

export type Total =
  | Outcome
  // How repaired calls ended, where that is known.
  | "repairedSucceeded"
  | "repairedFailed"
  // Whether the next try after a bounce could run.
  | "recovered"
  | "unrecovered"
  | "escalations"
  | "guidance"
  // Further requests within a turn, and the tokens of the attempts that the host never got.
  | "retry"
  | "retryInputTokens"
  | "retryOutputTokens"
  // Replies with and without signed thinking, by whether the request asked for thinking.
  | "signedAsked"
  | "unsignedAsked"
  | "signedUnasked"
  // The server reported a prompt far shorter than the one that it was sent.
  | "promptTruncated"
  // Calls written as text that the model wrote again when asked.
  | "textConfirmed"
  | "textLeak"
  | "textParsed"
  | "textParseFailure"
  // What teaching added: `ruleChars` sums the blocks of `ruledConversations`, `noteChars` sums `notes` lines.
  | "conversations"
  | "ruledConversations"
  | "ruleChars"
  | "notes"
  | "noteChars";

/**
 * A profile's counters. Each row is named by its table and `key`, and holds `cell`s that add up. The cell `at` is the
 * exception: it is when the row last happened, and the later one wins. A day is a UTC day number, in decimal.
 */
export interface Tables {
  total: { key: []; cell: Total };
  day: { key: [day: string]; cell: Outcome };
  /**
   * `chances` are calls that could have had the fault, and `at` is its last firing. `afterNote` are chances that
   * followed a note on the same tool in the same conversation, and `recurred` are the firings among them.
   */
  mode: {
    key: [mode: string];
    cell: "fired" | "chances" | "succeeded" | "failed" | "notes" | "afterNote" | "recurred";
  };
  modeDay: { key: [day: string, mode: string]; cell: "fired" | "chances" };
  /** Retries by the way of asking again. `refused` are those that the server would not take. */
  retryDay: { key: [day: string, way: string]; cell: "tried" | "recovered" | "refused" };
  /** Calls to unknown tools are in no tool's row. */
  tool: { key: [tool: string]; cell: Outcome | "repairedSucceeded" | "repairedFailed" };
  toolDay: { key: [day: string, tool: string]; cell: Outcome };
  /** `path` is a JSON Pointer with `*` for indexes and undeclared keys; `cause` is a mode, or a bounce's fault kind. */
  field: { key: [tool: string, path: string, cause: string]; cell: "repaired" | "bounced" };
  /** Bounces. `tool` is "" when unknown, and `summary` is a value-free line such as "/limit: string for integer". */
  shape: { key: [fingerprint: string, tool: string, reason: string, summary: string]; cell: "bounced" };
  /** One arm of a trial, counted up to each conversation's first fault. `intro` precedes the holdout and is not judged. */
  arm: { key: [mode: string, trial: string, arm: Arm]; cell: "conversations" | "chances" | "faults" };
}

export type Arm = "intro" | "shown" | "withheld";
export type Table = keyof Tables;
export type Cells<T extends Table> = { [Cell in Tables[T]["cell"] | "at"]?: number };
export type RecordKind = keyof RecordValues;

const escapePart = (part: string) =>
  part.includes("%") || part.includes("|") ? part.replace(/[%|]/g, encodeURIComponent) : part;

/** The prefix means that no name, `__proto__` included, is ever a key by itself. */
export function nameOf(prefix: string, parts: readonly string[]): string {
  let name = `${prefix}|${escapePart(parts[0] ?? "")}`;
  for (let index = 1; index < parts.length; index++) name += `|${escapePart(parts[index] ?? "")}`;
  return name;
}

export function partsOf(name: string): [prefix: string, ...parts: string[]] {
  const parts = name.split("|");
  const unescaped = name.includes("%") ? parts.map((part) => part.replace(/%25|%7C/g, decodeURIComponent)) : parts;
  return unescaped as [string, ...string[]];
}

export const dayOf = (time: number): number => Math.floor(time / DAY_MS);
export const profileId = ({ host, endpoint, model }: ProfileKey): string => nameOf("profile", [host, endpoint, model]);
export const emptyDocument = (): StoreDocument => ({ version: FORMAT_VERSION, batches: [], profiles: [] });

/** Also an empty delta: a delta is a profile that holds only what changed. */
export function emptyProfile({ host, endpoint, model }: ProfileKey): Profile {
  return { host, endpoint, model, rows: {}, records: {} };
}

/** An absent row or cell stands for zero. */
export function rowOf<T extends Table>(profile: Profile, table: T, ...key: Tables[T]["key"]): Cells<T> {
  return (profile.rows[nameOf(table, key)] ?? {}) as Cells<T>;
}

export function rowsOf<T extends Table>(profile: Profile, table: T): { key: Tables[T]["key"]; cells: Cells<T> }[] {
  const prefix = `${table}|`;
  return Object.keys(profile.rows)
    .filter((name) => name.startsWith(prefix))
    .map((name) => ({ key: partsOf(name).slice(1) as Tables[T]["key"], cells: profile.rows[name] as Cells<T> }));
}

/** `subject` is a mode for `rule`, `removal` and `silence`, and "" for the others. */
export function recordOf<Kind extends RecordKind>(profile: Profile, kind: Kind, subject = "") {
  return profile.records[nameOf(kind, [subject])] as { revision: number; value: RecordValues[Kind] } | undefined;
}

export function subjectsOf(profile: Profile, kind: RecordKind): string[] {
  return Object.keys(profile.records)
    .filter((name) => name.startsWith(`${kind}|`))
    .flatMap((name) => partsOf(name).slice(1));
}

/** The delta that replaces one of `profile`'s records. */
export function revise<Kind extends RecordKind>(
  profile: Profile,
  kind: Kind,
  subject: string,
  value: RecordValues[Kind],
): Profile {
  const revision = (recordOf(profile, kind, subject)?.revision ?? 0) + 1;
  return { ...emptyProfile(profile), records: { [nameOf(kind, [subject])]: { revision, value } } };
}
