import { parseArgs } from "node:util";
import { lessonScenarios } from "./lesson-scenarios.js";
import { type Scenario, scenarios } from "./scenarios.js";

const { values } = parseArgs({
  options: {
    runs: { type: "string", default: "100" },
    seed: { type: "string", default: "1" },
    only: { type: "string", default: "" },
  },
});
const runs = Number(values.runs);
const firstSeed = Number(values.seed);
if (!Number.isInteger(runs) || runs < 1 || !Number.isInteger(firstSeed)) {
  throw new Error("--runs and --seed take whole numbers, and --runs at least 1.");
}

function targetOf({ atLeast, atMost }: Scenario): string {
  if (atLeast !== undefined) return `at least ${atLeast * 100}%`;
  return atMost === undefined ? "none" : `at most ${atMost * 100}%`;
}

console.log(`Simulated: ${runs} runs from seed ${firstSeed}.\n`);
console.log("| Event | Runs | Target |\n| --- | --- | --- |");
for (const scenario of [...lessonScenarios, ...scenarios].filter(({ name }) => name.includes(values.only))) {
  let happened = 0;
  for (let run = 0; run < runs; run++) {
    if (await scenario.happens(firstSeed + run)) happened++;
    // A run never yields to the event loop, whose pending callbacks would keep every finished coach alive.
    await new Promise(setImmediate);
  }
  const met = happened / runs >= (scenario.atLeast ?? 0) && happened / runs <= (scenario.atMost ?? 1);
  if (!met) process.exitCode = 1;
  console.log(`| ${scenario.name} | ${happened} of ${runs} | ${targetOf(scenario)}${met ? "" : " (MISSED)"} |`);
}
