import type { ProfileKey, Verdict } from "../../store/index.js";
import type { LessonStatus, probeOf } from "../teaching/index.js";

// Plain JSON. Times are epoch milliseconds. Names are exactly as recorded, so escape them wherever you show them.

export interface Outcomes {
  readonly calls: number;
  readonly clean: number;
  readonly repaired: number;
  readonly bounced: number;
}

/** How repaired calls then ended. Calls whose host reports no ending are in neither count. */
export interface Endings {
  readonly succeeded: number;
  readonly failed: number;
}

export interface ModeHealth {
  readonly mode: string;
  readonly fired: number;
  /** Calls that could have had this fault. */
  readonly chances: number;
  readonly rule: LessonStatus["rule"];
  readonly verdict: Verdict;
  /** Null for a mode that has never had a rule. */
  readonly ruleDetail: Omit<LessonStatus, "subject" | "rule" | "verdict"> | null;
  readonly afterRepair: Endings;
  /** Of the `chances` that followed a note, how many `recurred`. Observational: there is no control group. */
  readonly notes: {
    readonly sent: number;
    readonly silenced: boolean;
    readonly chances: number;
    readonly recurred: number;
  };
  readonly days: readonly { readonly day: number; readonly fired: number; readonly chances: number }[];
}

/** `day` is the start of a UTC day. Days with no call are left out. */
export interface DayHealth extends Outcomes {
  readonly day: number;
}

export interface ToolHealth extends Outcomes {
  readonly tool: string;
  readonly afterRepair: Endings;
  /** Where in the arguments the faults were. `cause` is a mode or, for a bounce, the kind of fault. */
  readonly fields: readonly {
    readonly path: string;
    readonly cause: string;
    readonly faults: number;
    readonly lastSeen: number;
  }[];
  readonly days: readonly DayHealth[];
}

/** Bounces that failed in the same way. */
export interface UnrepairedShape {
  readonly fingerprint: string;
  /** "" when the call named no known tool. */
  readonly tool: string;
  readonly reason: string;
  readonly summary: string;
  readonly bounced: number;
  /** So many calls have followed the last of them that its cause must be gone. */
  readonly cleared: boolean;
}

/** A fault that costs something: a bounce, a lost turn, or a key that the tool does not declare. */
export interface CostlyFaultHealth {
  /** "" for a made-up name or a lost turn that no good call followed. */
  readonly tool: string;
  readonly kind: string;
  readonly path: string;
  /** The tool or key name that the model made up, from its second use on. Otherwise "". */
  readonly name: string;
  /** A guess at the tool or field that the name stood for. */
  readonly meant: string | null;
  readonly count: number;
  readonly requests: number;
  /** Those requests at the model's mean size. Null when no server reported usage. */
  readonly tokens: number | null;
  readonly lastSeen: number;
  readonly cleared: boolean;
}

/** What one way of asking again has achieved. `refused` are the retries that the server would not take. */
export interface RetryHealth {
  readonly way: string;
  readonly tried: number;
  readonly recovered: number;
  readonly refused: number;
}

export interface ModelHealth extends ProfileKey, Outcomes {
  readonly lastSeen: number | null;
  /** One for each repaired call, which would otherwise have gone back to the model. */
  readonly roundTripsSaved: number;
  readonly afterRepair: Endings;
  /** Whether the next try after a bounce could run, and how often a repeated bounce was escalated. */
  readonly afterBounce: { readonly recovered: number; readonly unrecovered: number; readonly escalations: number };
  /** Requests that an adapter added to ask the model again, and the tokens of the attempts that the host never got. */
  readonly extraRequests: number;
  readonly extraTokens: { readonly input: number; readonly output: number };
  readonly retries: readonly RetryHealth[];
  /** The mean, of input and output. Null when no server reported usage. */
  readonly tokensPerRequest: number | null;
  /** Prompts of which the server read only a part: in all, and on the last day of use. */
  readonly promptsCut: { readonly count: number; readonly onLastDay: number };
  /** `leaked` replies held a call as text while text calls were off. */
  readonly textCalls: { readonly leaked: number; readonly parsed: number; readonly failed: number };
  readonly probe: NonNullable<ReturnType<typeof probeOf>> | null;
  /** What teaching adds to prompts. `block` is what a new conversation gets; the rest are totals so far. */
  readonly teaching: {
    readonly block: string;
    readonly conversations: number;
    readonly ruledConversations: number;
    readonly ruleChars: number;
    readonly notes: number;
    readonly noteChars: number;
  };
  /** Every lesson that the model has earned, costliest fault first. */
  readonly lessons: readonly LessonStatus[];
  /** Costliest first. They are kept for 35 days. */
  readonly faults: readonly CostlyFaultHealth[];
  /** Modes, tools and shapes come with the most faults first. */
  readonly modes: readonly ModeHealth[];
  readonly tools: readonly ToolHealth[];
  readonly unrepaired: readonly UnrepairedShape[];
  readonly days: readonly DayHealth[];
}

export type FindingKind =
  | "fault-jump"
  | "stale-probe"
  | "prompt-cut"
  | "made-up-names"
  | "needs-example"
  | "lost-turns"
  | "near-twin"
  | "text-learnt"
  | "text-leak"
  | "frequent-bounces"
  | "poor-recovery"
  | "repairs-fail"
  | "shared-field"
  | "extra-requests"
  | "note-ignored"
  | "rule-parked"
  | "rule-waiting";

/** Something that a person should act on. Names in its sentences are already neutralised. */
export interface Finding {
  readonly kind: FindingKind;
  /** A problem is something that broke, and fails `toolcoach health --check`. */
  readonly severity: "problem" | "advice";
  readonly models: readonly ProfileKey[];
  readonly tool: string | null;
  readonly mode: string | null;
  readonly message: string;
  readonly advice: string;
  /** A shell command that carries out the advice. */
  readonly command: string | null;
  /** The text of a config file that carries it out. */
  readonly config: string | null;
}

export interface Health {
  readonly version: 1;
  /** The start of the days that the counts cover, or null for all since the store began. */
  readonly since: number | null;
  /** Busiest first. */
  readonly models: readonly ModelHealth[];
  /** Most pressing first. */
  readonly findings: readonly Finding[];
  /** Modes that have fired for no model in the store. */
  readonly idleModes: readonly string[];
}
