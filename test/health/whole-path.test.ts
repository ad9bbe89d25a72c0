import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { tools } from "../coach/helpers.js";
import { opening, startGateway } from "../store/gateways.js";
import { temporaryFolder } from "../store/helpers.js";
import { scriptedServer } from "../support/scripted-server.js";
import { workshop } from "./helpers.js";

/** It never learns: it has its own name for the tool, and for the tool's field. */
const HABITS = {
  Tool: { name: "peruse", arguments: '{"path":"a.txt"}' },
  Key: { name: "scan", arguments: '{"whence":"a.txt"}' },
};
const stubborn = (_, { body }) => ({ calls: [HABITS[body.messages[1].content.split(" ")[0]]] });

function saved(text) {
  const file = join(temporaryFolder(), "config.json");
  writeFileSync(file, text);
  return ["--config", file];
}

it("takes a user from made-up names, through health's fix, to an export", async () => {
  const server = await scriptedServer(Array(200).fill(stubborn));
  const shop = workshop();
  let conversations = 0;

  /** Resolves to the calls that the host got. */
  async function work(store, rounds, flags = []) {
    const gateway = await startGateway(server.url, store, tools, {}, flags);
    const calls = [];
    for (const habit of Array(rounds).fill(Object.keys(HABITS)).flat()) {
      const reply = await gateway.complete(opening(`${habit} ${conversations++}`));
      calls.push(...(reply.tool_calls ?? []).map((call) => [call.function.name, JSON.parse(call.function.arguments)]));
    }
    await gateway.stop();
    return calls;
  }
  const lastPrompt = () => {
    const { messages, tools } = server.requests.at(-1).body;
    return { system: messages[0], tools };
  };

  expect(await work(shop.store, 3)).toEqual([]);
  const report = (await shop.run("health")).stdout;
  expect(report).toMatch(/keeps making up .*the tool peruse/);
  expect(report).toMatch(/keeps making up .*the key whence for scan/);

  const pasted = saved(/^ *\{ "models".*^ *\} \} \}$/ms.exec(report)[0]);
  // At most 20 conversations in all: after those, the lesson's trial withholds it at random.
  expect(await work(shop.store, 7, pasted)).toEqual(Array(14).fill(["scan", { path: "a.txt" }]));
  expect((await shop.run("health")).stdout).not.toMatch(/keeps making up|of calls bounce|keep failing/);
  const taught = lastPrompt();
  expect(taught.tools[0].function.description).toContain("Always include `path`");

  await work(temporaryFolder(), 1, saved((await shop.run("rules", "export")).stdout));
  expect(lastPrompt()).toEqual(taught);
});
