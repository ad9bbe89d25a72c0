import type { CustomMode, Kind, Shape, ToolOptions } from "../../registry/index.js";

export interface Tool {
  readonly name: string;
  readonly description?: string | undefined;
  /** Plain JSON Schema, a TypeBox schema, or a Standard Schema such as Zod. */
  readonly inputSchema: object;
}

export interface ToolCall {
  readonly name: string;
  /** A string is always the model's raw text. Anything else is an already parsed value. */
  readonly arguments?: unknown;
  readonly finishReason?: string | null | undefined;
}

export interface RepairOptions {
  /** Settings by tool name. */
  readonly toolOptions?: Readonly<Record<string, ToolOptions>> | undefined;
  /** Your own registry entries, tried after the built-in ones of the same step. */
  readonly modes?: readonly CustomMode[] | undefined;
  /** Told once about each problem that toolcoach works around. Default: `process.emitWarning`. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

export interface Repair {
  readonly mode: string;
  /** A JSON Pointer into the arguments; "" for the call as a whole. */
  readonly path: string;
}

export interface Runnable {
  readonly outcome: "clean" | "repaired";
  readonly name: string;
  readonly arguments: Record<string, unknown>;
  readonly repairs: readonly Repair[];
}

export type BounceReason = "unknown-tool" | "cut-off" | "unparsable" | "invalid" | "over-limit" | "copied-example";

export interface Bounce {
  readonly outcome: "bounced";
  readonly name: string;
  readonly reason: BounceReason;
  /** Give this to the model as the tool's result. */
  readonly message: string;
  /** The same for every call that fails in the same way, whatever its values. */
  readonly fingerprint: string;
}

export type RepairResult = Runnable | Bounce;

/** A repair with what a note or an event needs. It holds no value that the model sent. */
export interface Fix extends Repair {
  /** The shape that came and the shape that ran, such as "string" and "array". */
  readonly sent: string;
  readonly ran: string;
  /** JSON of a value that the tool's options chose, which must be announced every time. */
  readonly chosen?: string | undefined;
}

/** One reason why a call bounced. Value-free: keys that the schema does not declare show as `*` in `path`. */
export interface Fault {
  readonly path: string;
  /** Such as "type", "missing", "unknown-key", "enum", "constraint", "ambiguous", or the bounce's reason. */
  readonly kind: string;
  readonly expected: string;
  readonly received: string;
}

export interface UndeclaredKey {
  /** The JSON Pointer of the object that holds it, with `*` for indexes and for undeclared keys. */
  readonly path: string;
  /** The model's own text, cut to 64 characters. */
  readonly key: string;
}

/** A `RepairResult` with the details that only the coach and the adapters need. */
export interface Judgement {
  readonly result: RepairResult;
  /** Absent when the name matches no tool. */
  readonly tool: KnownTool | undefined;
  /** What was repaired or, for a bounce, the faults that were recognised on the way. */
  readonly fixes: readonly Fix[];
  readonly faults: readonly Fault[];
  /** Keys that the tool does not declare and does not invite, in a call of any outcome. Distinct, and at most 8. */
  readonly undeclaredKeys: readonly UndeclaredKey[];
  /** Source digits of numbers that a double cannot hold, by JSON Pointer. `argumentsText` writes them back. */
  readonly exactNumbers: ReadonlyMap<string, string> | undefined;
}

export interface JudgeOptions {
  /** The call goes on as JSON text, so a large integer keeps its digits instead of bouncing. */
  readonly wire?: boolean;
  /** The seam comes after approval, so a wrong name bounces instead of being repaired. */
  readonly keepName?: boolean;
  /** The call was found in the reply's text although native calls were offered. */
  readonly writtenAsText?: boolean;
  /** False validates only: the kill switch, and calls made by a program. */
  readonly repair?: boolean;
}

/** A tool with its compiled schema. Cached: the same name, schema and options give the same object. */
export interface KnownTool {
  readonly name: string;
  readonly options: ToolOptions;
  /** The input schema as plain JSON Schema. */
  readonly jsonSchema: object;
  /** The schema as declared, with its references resolved. */
  readonly strict: Shape;
  /** One neutralised line, such as `read_file(path: string, limit?: integer)`. */
  signature(): string;
  /** The types that a top-level field takes, or undefined when the schema leaves it open. Case is forgiven. */
  kindsOf(field: string): ReadonlySet<Kind> | undefined;
  /** The schema at a JSON Pointer into the arguments, as bounded and neutralised JSON text. */
  fragment(path: string): string;
  /** Top-level fields that are declared, and those of them that hold file paths. */
  fields(): { readonly declared: ReadonlySet<string>; readonly paths: ReadonlySet<string> };
  /** The modes that a call to this tool could need: the denominator of a fault rate. */
  possibleModes(): readonly string[];
}

export interface Toolset {
  readonly tools: readonly Tool[];
  /** Never throws. */
  judge(call: ToolCall, options?: JudgeOptions): Judgement;
  /** The tool that a name means, exactly or after name repair. */
  find(name: string): KnownTool | undefined;
}
