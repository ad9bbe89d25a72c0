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

const RuleRecord = Type.Object({
  /** `waiting` has graduated but has no place within the cap. */
  state: oneOf("active", "waiting", "retired", "parked"),
  /** When it entered that state. */
  since: Time,
  /** How often it came back after retiring. Each return doubles the wait for the next retirement. */
  returns: Count,
  /** An index into the mode's wordings. */
  wording: Count,
  /** Names the `arm` rows in use, so that a new wording or a new life starts from no data. */
  trial: Count,
  /** How many of the trial's fixed sample sizes have been judged. */
  looks: Count,
  verdict: Verdict,
  history: Type.Array(LifeEvent),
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
  retireAfterDays: Type.Number(),
  holdout: Type.Number(),
});

const recordValues = {
  policy: PolicyRecord,
  rule: RuleRecord,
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
export type LifeEvent = Static<typeof LifeEvent>;
export type RuleRecord = Static<typeof RuleRecord>;
export type RecordValues = { [Kind in keyof typeof recordValues]: Static<(typeof recordValues)[Kind]> };
export type Profile = Static<typeof ProfileSchema>;
export type StoreDocument = Static<typeof DocumentSchema>;
