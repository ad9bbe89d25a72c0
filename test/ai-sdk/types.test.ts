import { expect, it } from "vitest";
import { tsc } from "../support/tsc.js";

it("has published types that fit majors 6 and 7 of the AI SDK", () => {
  expect(tsc("--skipLibCheck", "test/ai-sdk/types.fixture.ts")).toEqual({ status: 0, output: "" });
});

it("has published types that need neither major", () => {
  const { output } = tsc("--listFilesOnly", "dist/types/src/adapters/ai-sdk/index.d.ts");
  expect(output).toContain("ai-sdk/index.d.ts");
  expect(output).not.toMatch(/node_modules\/(?:ai6?|@ai-sdk)\//);
});
