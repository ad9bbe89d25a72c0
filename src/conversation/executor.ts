import type { Static } from "typebox";
import type { Tool } from "../repair/types.js";

type AnyArguments = Record<string, unknown>;

/** A Standard Schema gives its input type, because no default or transform is applied. */
type Inferred<Schema> = Schema extends { readonly "~standard": { readonly types?: infer Types } }
  ? NonNullable<Types> extends { readonly input: infer Input }
    ? Input
    : unknown
  : Schema extends { readonly params: unknown[]; readonly static: unknown } // @sinclair/typebox
    ? (Schema & { readonly params: [] })["static"]
    : Schema extends { readonly "~kind": string } // typebox
      ? Static<Schema>
      : unknown;

/** The fields are copied, since an interface could not be passed on as a `Record`. */
type AsArguments<Value> = Value extends object ? { [Key in keyof Value]: Value[Key] } : AnyArguments;

type ArgumentsOf<Schema> = 0 extends 1 & Schema ? AnyArguments : AsArguments<Inferred<Schema>>;

type CallOf<T extends Tool, Info> = T extends unknown
  ? [name: T["name"], args: ArgumentsOf<T["inputSchema"]>, info?: Info]
  : never;

/** Only literal names tell tools apart. In a list without them, TypeScript also folds alike schemas into one. */
type ExecutorParameters<T extends Tool, Info> = CallOf<
  [T] extends [never] ? Tool : string extends T["name"] ? Tool : T,
  Info
>;

type Widened<Args> = Args extends unknown ? (string extends keyof Args ? object : Args) : never;

/** A method's parameters may be stated wider or narrower than these, but may not contradict them. */
interface Fitting<T extends Tool, Info, Result> {
  run(name: string, args: Widened<ExecutorParameters<T, Info>[1]>, info?: Info): Result;
}

/**
 * The first member types the parameters, so that a test of `name` narrows `args`. But TypeScript matches no function of
 * two parameters to a union of tuples, so the second admits a `Run` that fits, as `object`: a second signature would
 * undo the narrowing.
 */
export type Executor<T extends Tool, Info, Result, Run> =
  | ((...call: ExecutorParameters<T, Info>) => Result)
  | (unknown extends Run
      ? object
      : [Run] extends [Fitting<T, Info, Result>["run"]]
        ? object
        : Run & { fitsNoTool: true });
