import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, it } from "vitest";
import { temporaryFolder } from "../store/helpers.js";
import { BASE, quotedNumber, setUp, tools, valid } from "./helpers.js";

const library = new URL("../../dist/index.js", import.meta.url).href;

/** Runs a program that makes one valid and three repaired calls, and never closes its coach. */
function runAgent(store, ending = "") {
  const program = `
    import { createCoach } from ${JSON.stringify(library)};
    const coach = createCoach({ host: "test", store: ${store} });
    const chat = await coach.conversation({ model: "m", id: "c", tools: ${JSON.stringify(tools)} });
    for (const call of ${JSON.stringify([valid, quotedNumber, quotedNumber, quotedNumber])}) chat.prepare(call);
    ${ending}`;
  return promisify(execFile)(process.execPath, ["--input-type=module", "-e", program]).catch((failure) => failure);
}

it.each(["", "process.exit(0)", "throw new Error('crash')"])(
  "saves counts and frozen rules when a program ends with %j",
  async (ending) => {
    const store = temporaryFolder();
    await runAgent(JSON.stringify(store), ending);
    const { model, prompt } = setUp({ store, now: Date.now });
    expect(await model()).toMatchObject({ clean: 1, repaired: 3 });
    expect(await prompt()).not.toBe(BASE);
    expect(await prompt({ id: "c" })).toBe(BASE);
  },
);

it("gives a store with no synchronous write one last try, and exits even if that fails", async () => {
  const { stdout, code } = await runAgent(`{
    read: async () => undefined,
    recall: async () => [],
    async write({ deltas }) {
      for (const { rows } of deltas) console.log(rows["total|"].repaired);
      throw new Error("down");
    },
  }`);
  expect(code).toBeUndefined();
  expect(stdout).toMatch(/^3\n/);
});
