import assert from "node:assert/strict";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { coerceBySchema } from "@ai-sdk-tool/parser/schema-coerce";
import { Ajv } from "ajv";
import { do_not_optimize } from "mitata";
import { type CustomMode, createCoach, createRepairer } from "toolcoach";
import { alternate, compare, cpuTime, type Row } from "./compare.js";
import { edit, faultyEdit, textOf, tools, validCalls } from "./tools.js";

const ajv = new Ajv({ strict: false });
const [, validEdit] = validCalls;

function parseAndCheck(schema: object, text: string): () => unknown {
  const check = ajv.compile(schema);
  return () => {
    const value = JSON.parse(text);
    return check(value) && value;
  };
}

/** How often `work` calls into `node:fs`. */
function diskCalls(work: () => void): number {
  let calls = 0;
  const originals = [fs, fs.promises].map((module) => [module, { ...module }] as const);
  for (const [module, functions] of originals) {
    for (const [name, original] of Object.entries(functions)) {
      if (typeof original !== "function" || !/^[a-z]/.test(name)) continue;
      Reflect.set(module, name, (...args: unknown[]) => {
        calls++;
        return Reflect.apply(original, module, args);
      });
    }
  }
  syncBuiltinESMExports();
  work();
  for (const [module, functions] of originals)
    for (const [name, original] of Object.entries(functions)) Reflect.set(module, name, original);
  syncBuiltinESMExports();
  return calls;
}

export async function* validRows(folder: string): AsyncGenerator<Row> {
  const repairer = createRepairer(tools);
  const coach = createCoach({ store: folder });
  const chat = await coach.conversation({ model: "bench", tools });
  for (const { label, tool, text, target } of validCalls) {
    const call = { name: tool.name, arguments: text };
    const baseline = parseAndCheck(tool.inputSchema, text);
    assert.deepEqual(repairer.repair(call), { outcome: "clean", name: tool.name, arguments: baseline(), repairs: [] });
    yield compare(`valid text, ${label} / JSON.parse + Ajv`, target, () => repairer.repair(call), baseline);
    yield compare(`valid text, ${label}, counted / JSON.parse + Ajv`, target, () => chat.prepare(call), baseline);
  }

  const parsed = { name: edit.name, arguments: JSON.parse(validEdit.text) };
  const check = ajv.compile(edit.inputSchema);
  assert.equal(Reflect.get(repairer.repair(parsed), "arguments"), parsed.arguments);
  yield compare(
    "valid object, edit tool / Ajv's bare check",
    5,
    () => repairer.repair(parsed),
    () => check(parsed.arguments),
  );

  const call = { name: edit.name, arguments: validEdit.text };
  const modes = Array.from(
    { length: 100 },
    (_, index): CustomMode => ({
      name: `extra${index}`,
      summary: "Never fires.",
      step: "coerce",
      errorSignature: { expected: ["string", "integer", "array"], received: ["string", "integer", "array"] },
      guard: () => false,
      transform: () => undefined,
      noteTemplate: () => "",
      rules: [],
    }),
  );
  const extended = createRepairer(tools, { modes });
  // Two runs of the same code differ by a few percent.
  yield compare(
    "valid text, 100 extra modes / none",
    1.2,
    () => extended.repair(call),
    () => repairer.repair(call),
  );

  const measured = diskCalls(() => {
    for (let count = 0; count < 100_000; count++)
      chat.prepare(count % 100 ? call : { name: edit.name, arguments: faultyEdit });
  });
  yield { label: "disk work during 100,000 counted calls, 1% of them repaired", measured, target: 0, unit: " calls" };
  await coach.close();
}

export async function* repairRows(folder: string): AsyncGenerator<Row> {
  const call = { name: edit.name, arguments: faultyEdit };
  const check = ajv.compile(edit.inputSchema);
  const peer = () => {
    const value = coerceBySchema(JSON.parse(faultyEdit), edit.inputSchema);
    return check(value) && value;
  };
  const repairer = createRepairer(tools);
  assert.deepEqual(Reflect.get(repairer.repair(call), "arguments"), peer());
  yield compare("two faults, repair / @ai-sdk-tool/parser + Ajv", 10, () => repairer.repair(call), peer);

  // Closing the coach is timed too, so that writing every event and the store is counted.
  const CALLS = 10_000;
  async function perCall(work: () => unknown, finish?: () => Promise<void>): Promise<number> {
    const start = cpuTime();
    for (let count = 0; count < CALLS; count++) do_not_optimize(work());
    await finish?.();
    return (cpuTime() - start) / CALLS;
  }
  async function prepared(): Promise<number> {
    const coach = createCoach({ store: folder });
    const chat = await coach.conversation({ model: "bench", tools });
    return perCall(
      () => chat.prepare(call),
      () => coach.close(),
    );
  }
  yield alternate("two faults, prepare, counted and logged / the same peer", 20, prepared, () => perCall(peer), 9);
}

export async function* conversationRows(folder: string): AsyncGenerator<Row> {
  const coach = createCoach({ store: folder });
  const hundred = textOf(Array.from({ length: 100 }, (_, index) => ({ ...edit, name: `edit_${index}` })));
  const RUNS = 10;
  const timeOnFreshTools = (work: (fresh: (typeof edit)[]) => unknown) => async () => {
    const lists = Array.from({ length: RUNS }, () => JSON.parse(hundred));
    const start = cpuTime();
    for (const fresh of lists) await work(fresh);
    return (cpuTime() - start) / RUNS;
  };
  const open = async (fresh: (typeof edit)[]) => {
    const chat = await coach.conversation({ model: "bench", tools: fresh });
    // A tool is looked up in the cache when it is first called.
    for (const { name } of fresh.slice(0, 5))
      assert.equal(chat.prepare({ name, arguments: validEdit.text }).outcome, "clean");
  };
  yield alternate(
    "new conversation, 100 fresh tools, 5 called / JSON.stringify",
    8,
    timeOnFreshTools(open),
    timeOnFreshTools(JSON.stringify),
  );
  await coach.close();
}
