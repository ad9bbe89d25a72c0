import assert from "node:assert/strict";
import { join } from "node:path";
import { createCoach, createRepairer } from "toolcoach";
import { compare, LINEAR_TARGET, type Row } from "./compare.js";
import { edit, edits, faultyEdit, sourceOf, textOf, tools, write } from "./tools.js";

async function storeOf(folder: string, models: number) {
  const store = join(folder, `${models}-models`);
  const coach = createCoach({ store });
  for (let index = 0; index < models; index++) {
    const chat = await coach.conversation({ model: `model-${index}`, tools });
    for (let count = 0; count < 5; count++) chat.prepare({ name: edit.name, arguments: faultyEdit });
  }
  await coach.close();
  const report = async () => {
    const reader = createCoach({ store });
    return reader.health().finally(() => reader.close());
  };
  assert.equal((await report()).models.length, models);
  return report;
}

export async function* scalingRows(folder: string): AsyncGenerator<Row> {
  const repairer = createRepairer(tools);
  const repairing = (name: string, text: string) => {
    assert.equal(repairer.repair({ name, arguments: text }).outcome, "repaired");
    return () => repairer.repair({ name, arguments: text });
  };
  const fenced = (bytes: number) =>
    repairing(write.name, `\`\`\`json\n${textOf({ path: "a", content: sourceOf(bytes) })}\n\`\`\``);
  yield compare("repair of 1 MB of malformed text / 100 KB", LINEAR_TARGET, fenced(1_000_000), fenced(100_000));

  const faulty = (count: number) =>
    repairing(edit.name, textOf({ path: "a", edits: Array(count).fill({ ...edits[0], replaceAll: "true" }) }));
  yield compare("1,000 faults in a call / 100", LINEAR_TARGET, faulty(1000), faulty(100));

  yield compare(
    "health from a store of 200 models / 20",
    LINEAR_TARGET,
    await storeOf(folder, 200),
    await storeOf(folder, 20),
  );
}
