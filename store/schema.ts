import { type Static, type TSchema, Type } from "@sinclair/typebox";

const oneOf = <const Word extends string>(...words: Word[]) => Type.Union(words.map((word) => Type.Literal(word)));
const revisioned = <Value extends TSchema>(value: Value) => Type.Object({ revision: Type.Integer(), value });
const Count = Type.Integer({ minimum: 0 });
/** Epoch milliseconds. */
const Time = Type.Number();

const Verdict = oneOf("unmeasured", "helps", "no-effect", "harms");

const LifeEvent = Type.Object({
  at: Time,
  event: oneOf("graduated", "displaced", "judged", "reworded", "parked", "retired", "removed", "restored"),
  verdict: Type.Optional(Verdict),
});

/** One arm of a trial. Each pair is counted up to a conversation's first case. */
const ArmCounts = Type.Object({
  conversations: Count,
  /** Calls that could have had the lesson's own fault, and those that had it. */
  chances: Count,
  faults: Count,
  /** All calls and lost turns, and those that bounced, failed in the tool or were lost. */
  attempts: Count,
  failures: Count,
});

/** Where a lesson stands. */
const RuleRecord = Type.Object({
  /** `waiting` has graduated but has no place within the cap. */
  state: oneOf("active", "waiting", "retired", "parked"),
  /** When it entered that state. */
  since: Time,
  /** How often it came back after retiring. Each return doubles the wait for the next retirement. */
  returns: Count,
  /** An index into a mode's wordings, or into the forms of a tool's lesson. */
  wording: Count,
  /** Names the `arm` rows in use, so that a new wording or a new life starts from no data. */
  trial: Count,
  verdict: Verdict,
  /** How often `helps` has been checked again. */
  looks: Count,
  /** The arms when `helps` was last confirmed. The next check looks only at what has come since. */
  confirmed: Type.Optional(Type.Object({ shown: ArmCounts, withheld: ArmCounts })),
  /** The tool's calls have surely had faults often enough for an example. */
  earnedExample: Type.Optional(Type.Boolean()),
  /** The tool's calls have surely failed often enough for example turns. */
  earnedTurns: Type.Optional(Type.Boolean()),
  history: Type.Array(LifeEvent),
});

/** A tool's lesson as it last read, for reports. No prompt is made from it. */
const LessonRecord = Type.Object({
  form: oneOf("turns", "text", "sentence"),
  text: Type.String(),
  /** As it would stand in a system prompt. */
  line: Type.String(),
  sentence: Type.Optional(Type.String()),
  example: Type.Optional(
    Type.Object({
      tool: Type.String(),
      request: Type.String(),
      arguments: Type.Unsafe<object>({ type: "object" }),
      result: Type.String(),
    }),
  ),
  /** The user's own lesson for this tool, which is shown in place of a learnt one. */
  configured: Type.Optional(Type.Boolean()),
  /** Absent until a conversation has had it. */
  shown: Type.Optional(Type.Boolean()),
});

const RemovalRecord = Type.Object({ removed: Type.Boolean(), history: Type.Array(LifeEvent) });
const SilenceRecord = Type.Object({ silenced: Type.Boolean() });

const ProbeVerdict = Type.Union([
  Type.Object({ calls: oneOf("native", "extract", "none") }),
  Type.Object({ calls: Type.Literal("protocol"), variant: oneOf("full", "fenced", "single") }),
]);
const ProbeRecord = Type.Object({
  at: Time,
  verdict: Type.Optional(ProbeVerdict),
  /** The verdict comes from confirmed text calls, not from a probe. */
  learnt: Type.Optional(Type.Boolean()),
});
/** Parse failures in a row under one revision of the probe record. */
const StreakRecord = Type.Object({ probeRevision: Count, failures: Count });

/** The policy of the coach that last taught this model, so that a report judges its rules as that coach does. */
const PolicyRecord = Type.Object({
  noteEvery: Count,
  graduateAfter: Count,
  maxRules: Count,
  maxLessonTokens: Type.Optional(Count),
  retireAfterDays: Type.Number(),
  holdout: Type.Number(),
});

const recordValues = {
  policy: PolicyRecord,
  rule: RuleRecord,
  lesson: LessonRecord,
  /** When the server last refused example turns. */
  turnsRefused: Type.Object({ at: Time }),
  removal: RemovalRecord,
  silence: SilenceRecord,
  probe: ProbeRecord,
  streak: StreakRecord,
};

/** A bare name such as `__proto__`, in a file that someone edited, would reach an object's prototype. */
const prefixed = { propertyNames: { pattern: "\\|" } };

export const ProfileSchema = Type.Object({
  host: Type.String(),
  endpoint: Type.String(),
  model: Type.String(),
  rows: Type.Record(Type.String(), Type.Record(Type.String(), Type.Number()), prefixed),
  records: Type.Unsafe<Record<string, { revision: number; value: unknown }>>({
    type: "object",
    ...prefixed,
    patternProperties: Object.fromEntries(
      Object.entries(recordValues).map(([kind, value]) => [`^${kind}\\|`, revisioned(value)]),
    ),
    additionalProperties: revisioned(Type.Unknown()),
  }),
});

/** A whole store as one JSON document. This is plain JSON Schema: check it with `typebox/schema`. */
export const DocumentSchema = Type.Object({
  version: Type.Literal(1),
  /** Ids of the latest batches, oldest first. */
  batches: Type.Array(Type.String()),
  profiles: Type.Array(ProfileSchema),
});

export type Verdict = Static<typeof Verdict>;
export type ProbeVerdict = Static<typeof ProbeVerdict>;
export type LifeEvent = Static<typeof LifeEvent>;
export type ArmCounts = Static<typeof ArmCounts>;
export type RuleRecord = Static<typeof RuleRecord>;
export type RecordValues = { [Kind in keyof typeof recordValues]: Static<(typeof recordValues)[Kind]> };
export type Profile = Static<typeof ProfileSchema>;
export type StoreDocument = Static<typeof DocumentSchema>;
