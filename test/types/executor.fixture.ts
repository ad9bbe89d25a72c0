// Compiled, never run: types.test.ts gives this file to tsc.
import { Type } from "@sinclair/typebox";
import { type } from "arktype";
import { type CallInfo, type Conversation, createCoach, type Execute, PathString, type Tool } from "toolcoach";
import Type1 from "typebox";
import * as v from "valibot";
import { expectTypeOf } from "vitest";
import { z } from "zod";

const coach = createCoach();
const model = "typed";
const head = Type.Object({ path: PathString(), lines: Type.Optional(Type.Integer()) });
const search = z.object({ query: z.string(), limit: z.number().default(10), page: z.string().transform(Number) });
declare function run(name: string, args: Record<string, unknown>): Promise<number>;

// The name narrows the arguments, whichever library wrote the schema.
const chat = await coach.conversation({
  model,
  tools: [
    { name: "head", inputSchema: head },
    { name: "search", inputSchema: search },
    { name: "typebox", inputSchema: Type1.Object({ on: Type1.Boolean() }) },
    { name: "valibot", inputSchema: v.object({ tags: v.array(v.string()) }) },
    { name: "arktype", inputSchema: type({ size: "'s'|'m'" }) },
    { name: "plain", inputSchema: { type: "object", properties: { n: { type: "integer" } } } },
  ],
});
chat.wrap((name, args, info) => {
  expectTypeOf(name).toEqualTypeOf<"head" | "search" | "typebox" | "valibot" | "arktype" | "plain">();
  expectTypeOf(info).toEqualTypeOf<CallInfo | undefined>();
  if (name === "head") expectTypeOf(args).toEqualTypeOf<{ path: string; lines?: number }>();
  if (name === "search") expectTypeOf(args).toEqualTypeOf<{ query: string; limit?: number; page: string }>();
  if (name === "typebox") expectTypeOf(args).toEqualTypeOf<{ on: boolean }>();
  if (name === "valibot") expectTypeOf(args).toEqualTypeOf<{ tags: string[] }>();
  if (name === "arktype") expectTypeOf(args).toEqualTypeOf<{ size: "s" | "m" }>();
  if (name === "plain") expectTypeOf(args).toEqualTypeOf<Record<string, unknown>>();
});
chat.wrap((name, args) => {
  // @ts-expect-error another tool's field
  if (name === "head") return args.query;
  // @ts-expect-error no such tool
  if (name === "tail") return "";
  return name === "search" ? args.query.trim() : "";
});
expectTypeOf(chat.wrap(async (name, args) => (name === "head" ? args.path.length : 0))).toEqualTypeOf<
  Execute<number>
>();

// A list that is declared apart needs `as const` for its names.
const constant = [
  { name: "head", inputSchema: head },
  { name: "search", inputSchema: search },
] as const;
(await coach.conversation({ model, tools: constant })).wrap((name, args) => (name === "head" ? args.path : args.query));
// @ts-expect-error a misspelt field
(await coach.conversation({ model, tools: [{ name: "head", inputSchema: head }] })).wrap((_, args) => args.pth);

// Where the tools' types say nothing, any field may be read.
const widened = [
  { name: "read", inputSchema: z.object({ path: z.string() }) },
  { name: "write", inputSchema: z.object({ path: z.string(), text: z.string() }) },
];
declare const listed: Tool[];
(await coach.conversation({ model, tools: widened })).wrap((name, args) => name === "other" && args.anything);
(await coach.conversation({ model, tools: listed })).wrap((name, args) => name === "other" && args.anything);
(await coach.conversation({ model, tools: JSON.parse("[]") })).wrap((name, args) => name === "other" && args.anything);
(await coach.conversation({ model, tools: [] })).wrap((name, args) => name === "other" && args.anything);

// An executor may ignore the types, or state its own.
interface HeadArguments {
  path: string;
}
chat.wrap(run);
chat.wrap((name, args) => run(name, args));
chat.wrap((name) => name);
chat.wrap(() => "done");
chat.wrap((_: "head", args: HeadArguments) => args.path);
// @ts-expect-error no tool takes these arguments
(await coach.conversation({ model, tools: constant })).wrap((_: "head", args: { pth: string }) => args.pth);
// @ts-expect-error a name is a string
chat.wrap((name: number) => name);
(await coach.conversation({ model, tools: listed })).wrap((_: "head", args: HeadArguments) => args.path);
expectTypeOf(chat.wrap(run)).toEqualTypeOf<Execute<number>>();
expectTypeOf(chat.wrap((_: "head", args: HeadArguments) => args.path)).toEqualTypeOf<Execute<string>>();
// @ts-expect-error not a function
chat.wrap({ head: run });
chat.wrap<string>((name) => name);
export const untyped: Conversation = chat;
