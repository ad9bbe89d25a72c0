import assert from "node:assert/strict";
import { Type } from "@sinclair/typebox";
import { createCoach, PathString } from "toolcoach";
import { toolcoachMiddleware } from "toolcoach/ai-sdk";
import { wrapFetch } from "toolcoach/fetch";

// A user's program: it is type-checked against the published types, then run plain and bundled.
async function main(): Promise<void> {
  const coach = createCoach();
  const inputSchema = Type.Object({ path: PathString(), lines: Type.Integer() });
  const chat = await coach.conversation({ model: "consumer", tools: [{ name: "head", inputSchema }] });
  const execute = chat.wrap((_name: "head", args: { path: string; lines: number }) => args.lines + 1);

  const clean: number | string = await execute("head", '{"path":"a","lines":1}');
  assert.equal(clean, 2);
  assert.match(String(await execute("head", '{"path":"a","lines":"1"}')), /^<repair_note>.+<\/repair_note>\s+2$/);
  assert.equal(typeof wrapFetch(coach), "function");
  assert.equal(typeof toolcoachMiddleware(coach).wrapGenerate, "function");
  await coach.close();
}

void main();
