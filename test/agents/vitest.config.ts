import { defineConfig } from "vitest/config";
import ordinary from "../../vitest.config.js";

// An agent takes seconds of a whole core to start.
export default defineConfig({
  resolve: ordinary.resolve,
  test: { include: ["test/agents/*.test.ts"], testTimeout: 300_000, fileParallelism: false },
});
