import { spawnSync } from "node:child_process";
import { expect, it } from "vitest";

function tsc(...args) {
  const options = "--ignoreConfig --noEmit --strict --module nodenext --target es2023 --types node".split(" ");
  const { status, stdout } = spawnSync(process.execPath, ["node_modules/typescript/bin/tsc", ...options, ...args]);
  return { status, output: String(stdout) };
}

it("has published types that fit majors 6 and 7 of the AI SDK", () => {
  expect(tsc("--skipLibCheck", "test/ai-sdk/types.fixture.ts")).toEqual({ status: 0, output: "" });
});

it("has published types that need neither major", () => {
  const { output } = tsc("--listFilesOnly", "dist/types/src/adapters/ai-sdk/index.d.ts");
  expect(output).toContain("sdk-types.d.ts");
  expect(output).not.toMatch(/node_modules\/(?:ai6?|@ai-sdk)\//);
});
