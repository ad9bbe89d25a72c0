import type { Fields, Kind } from "./values.js";

/** Data about one tool that its schema cannot carry. Fields are named by key, at any depth. */
export interface ToolOptions {
  /** Other names for declared fields, such as `{ ticket_no: "ticket" }`. They apply to valid calls too. */
  readonly aliases?: Readonly<Record<string, string>>;
  /** Other names for the tool itself. A tool that is offered under such a name keeps it. */
  readonly nameAliases?: readonly string[];
  /** Other words for a field's allowed values, such as `{ status: { done: "completed" } }`. */
  readonly valueAliases?: Readonly<Record<string, Readonly<Record<string, string>>>>;
  /** The field that takes a bare value sent in place of the arguments. Default: the only required field. */
  readonly primaryField?: string;
  /** Fields that hold a POSIX shell command or its argv list. Replaces the guess from the names. */
  readonly shellFields?: readonly string[];
  /** Fields that hold file paths. Replaces the guess from the names. */
  readonly pathFields?: readonly string[];
  /** Number fields that may be moved to their declared minimum or maximum. */
  readonly clamp?: readonly string[];
  /** Top-level values that a field implies, such as `{ offset: { limit: 2000 } }`. */
  readonly pairedDefaults?: Readonly<Record<string, Readonly<Fields>>>;
  /** Leaves length, range and pattern to the tool. */
  readonly lenient?: boolean;
  /** Passes on, as sent, a call that still fails the schema, for a host whose own validator is looser. */
  readonly hostValidates?: boolean;
}

/** What a schema says about one value, with `$ref` and `allOf` already resolved. */
export interface Shape {
  /** Undefined when any type will do. */
  readonly kinds: ReadonlySet<Kind> | undefined;
  /** The allowed values, when the schema lists them. */
  readonly members: readonly unknown[] | undefined;
  /** The alternatives of a union or a type list; otherwise empty. */
  readonly branches: readonly Shape[];
  readonly properties: ReadonlyMap<string, Shape>;
  readonly required: ReadonlySet<string>;
  readonly extraKeys: "unmentioned" | "allowed" | "refused";
  declares(key: string): boolean;
  item(index: number): Shape;
  /** A keyword's value, such as `default` or `maximum`. */
  keyword(name: string): unknown;
  accepts(value: unknown): boolean;
}

/** Where in a call a value stands. */
export interface Site {
  /** In a union, the one branch that is being tried. */
  readonly shape: Shape;
  readonly tool: { readonly name: string; readonly options: ToolOptions };
  readonly position: "root" | "field" | "item";
  /** The field's key. A list item has the key of its list, and the root has "". */
  readonly key: string;
  /** A declared field that may be left out. */
  readonly optional: boolean;
}

/** A site with a value in it. */
export interface Scene extends Site {
  /** False when the value is valid as it stands. For an object, this speaks of its keys alone. */
  readonly failing: boolean;
  /** A number as the model spelled it. Undefined when the host had already parsed the arguments. */
  readonly digits: string | undefined;
  /** Reads JSON or a Python literal that arrived inside a string. Undefined when it has no certain reading. */
  parse(text: string): unknown;
}

/** From a transform: leave the field out. */
export const ABSENT: unique symbol = Symbol.for("toolcoach.absent");
/** From a transform: this is the mode's fault, but it has no certain reading, so no later mode may try. */
export const UNCERTAIN: unique symbol = Symbol.for("toolcoach.uncertain");

/** The order in which modes are tried on a value. `reshape` and `rename` work on the keys of an object. */
export const STEPS = ["parse", "coerce", "wrap", "unwrap", "drop", "choose", "reshape", "rename"] as const;
export type Step = (typeof STEPS)[number];

export interface ModeCase {
  readonly schema: object;
  /** Raw argument text. */
  readonly sent: string;
  /** The arguments that run, or what else must happen. */
  readonly ran: Fields | "bounces" | "untouched";
  /** Names of the tools on offer; the first is the one meant. Default: one called `tool`. */
  readonly tools?: readonly string[];
  /** The name that the model sent. Default: the first tool's. */
  readonly name?: string;
  readonly options?: ToolOptions;
}

interface Entry {
  readonly name: string;
  /** One line for `toolcoach modes` and the docs. */
  readonly summary: string;
  /** What makes the mode's reading the only one. Without it the mode does not apply. */
  readonly evidence: string;
  readonly cases: readonly ModeCase[];
}

export interface ValueRepair<T> {
  readonly step: Step;
  /** The engine dispatches on the two lists, so a mode costs other faults and valid calls nothing. */
  readonly errorSignature: {
    readonly expected: readonly Kind[];
    readonly received: readonly Kind[];
    /** Narrows the fields that can have this fault, and with them the denominator of its rate. */
    where?(site: Site): boolean;
  };
  /** Whether the value shows this fault. */
  guard(value: T, scene: Scene): boolean;
  /** The replacement, `ABSENT`, `UNCERTAIN`, or undefined to decline. Never mutates. The schema has the last word. */
  transform(value: T, scene: Scene): unknown;
}

export interface ValueMode<T = unknown> extends Entry, ValueRepair<T> {
  /** One of the few faults that pass the schema and still do damage. */
  readonly onValid?: boolean;
}

export interface NameMode extends Entry {
  readonly step: "name";
  guard(name: string): boolean;
  /** A better name, which the next name mode may improve further, or undefined. */
  transform(
    name: string,
    toolNames: readonly string[],
    options: Readonly<Record<string, ToolOptions>>,
  ): string | undefined;
}

/** A fault that the engine absorbs itself, as its one-pass scanner does with syntax, and reports by this name. */
export interface ReportedMode extends Entry {
  readonly step: "syntax" | "text" | "lenient";
}

/** The wording lives in prompts/modes/, under these template ids. */
interface Wording {
  readonly noteTemplate: string;
  readonly ruleTemplates: readonly string[];
}

export type BuiltInMode = (ValueMode | NameMode | ReportedMode) & Wording;

export function defineMode<T>(entry: ValueMode<T> | NameMode | ReportedMode): BuiltInMode {
  const file = `modes/${entry.name}`;
  // A choice made by the tool's options is no mistake to train away.
  const isTaught = entry.step !== "choose" && entry.step !== "lenient";
  return { ...entry, noteTemplate: `${file}.note`, ruleTemplates: isTaught ? [`${file}.rule`, `${file}.rule-2`] : [] };
}

/** What a note may mention. Every name is already bounded and neutralised. */
export interface NoteFacts {
  readonly tool: string;
  /** Such as `edits[0].oldText`. */
  readonly field: string;
  /** The shape that came and the shape that ran, such as "string" and "integer". */
  readonly sent: string;
  readonly ran: string;
  /** For the `choose` step: the chosen value as JSON. */
  readonly chosen: string;
}

export interface CustomMode<T = unknown> extends ValueRepair<T> {
  readonly name: string;
  readonly summary: string;
  /** One sentence for the model. A compiled Handlebars template fits here. */
  readonly noteTemplate: (facts: NoteFacts) => string;
  /** The system-prompt rule and, optionally, a second wording to try if the first does not help. */
  readonly rules: readonly string[];
}
