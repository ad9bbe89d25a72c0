import type { ArmCounts, Profile, RecordValues, StoreDocument } from "./schema.js";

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
  // Replies, delivered or not, whose usage the server reported, and their input and output tokens.
  | "replies"
  | "replyTokens"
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
 * A profile's counters. Each row is named by its table and `key`, and holds `cell`s that add up. Two cells keep the greater
 * value instead: `at` is when the row last happened, and `atCall` is after how many calls. A day is a UTC day number, in
 * decimal. A lesson's `subject` is a mode, or `tool:NAME` for the faults of a tool that cost something.
 */
export interface Tables {
  total: { key: []; cell: Total };
  day: { key: [day: string]; cell: Total };
  /**
   * `chances` are calls that could have had the fault, and `at` is its last firing. `afterNote` are chances that
   * followed a note on the same tool in the same conversation, and `recurred` are the firings among them.
   */
  mode: {
    key: [subject: string];
    cell: "fired" | "chances" | "succeeded" | "failed" | "notes" | "afterNote" | "recurred";
  };
  /** `refused` are the faults of a tool that surely kept a call from running. */
  modeDay: { key: [day: string, subject: string]; cell: Tables["mode"]["cell"] | "refused" };
  /** Faults that cost something. `tool` is "" when none could be charged, and `name` is a made-up one that recurs, or "". */
  fault: {
    key: [day: string, tool: string, kind: string, path: string, name: string];
    cell: "count" | "requests" | "atCall";
  };
  /** Made-up names by their hash, to tell which recur. */
  name: { key: [hash: string]; cell: "seen" };
  /** A field, or an offered tool, that a recurring made-up name could have stood for. `tool` is "" for a tool's name. */
  meant: { key: [tool: string, name: string, meant: string]; cell: "seen" };
  /** Retries by the way of asking again. `refused` are those that the server would not take. */
  retryDay: { key: [day: string, way: string]; cell: "tried" | "recovered" | "refused" };
  /** Calls to unknown tools are in no tool's row. */
  tool: { key: [tool: string]; cell: Outcome | "repairedSucceeded" | "repairedFailed" };
  toolDay: { key: [day: string, tool: string]; cell: Tables["tool"]["cell"] };
  /** `path` is a JSON Pointer with `*` for indexes and undeclared keys; `cause` is a mode, or a bounce's fault kind. */
  field: { key: [tool: string, path: string, cause: string]; cell: "repaired" | "bounced" };
  /** Bounces. `tool` is "" when unknown, and `summary` is a value-free line such as "/limit: string for integer". */
  shape: { key: [fingerprint: string, tool: string, reason: string, summary: string]; cell: "bounced" | "atCall" };
  /** One arm of a trial. `intro` precedes the holdout and is not judged. */
  arm: { key: [subject: string, trial: string, arm: Arm]; cell: keyof ArmCounts };
}

export type Arm = "intro" | "shown" | "withheld";
export type Table = keyof Tables;
export type Cells<T extends Table> = { [Cell in Tables[T]["cell"] | "at"]?: number };
export type RecordKind = keyof RecordValues;

export const keepsGreater = (cell: string): boolean => cell === "at" || cell === "atCall";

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

/** `subject` is a lesson's for `rule`, `lesson`, `removal` and `silence`, and "" for the others. */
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
