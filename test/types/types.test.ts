import { expect, it } from "vitest";
import { tsc } from "../support/tsc.js";

it.each([
  ["infers an executor's name and arguments from the schemas, and refuses a wrong field", "executor"],
  ["compiles the programs that the manual has shown", "documented"],
])("%s", (_, fixture) => {
  expect(tsc("--skipLibCheck", `test/types/${fixture}.fixture.ts`)).toEqual({ status: 0, output: "" });
});
