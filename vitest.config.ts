import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";
import { entryPoints } from "./scripts/entry-points.js";

// Tests import the package by its public names, which resolve to the sources here.
const alias = entryPoints.map(({ specifier, source }) => ({
  find: new RegExp(`^${specifier}$`),
  replacement: fileURLToPath(new URL(source, import.meta.url)),
}));

export default defineConfig({
  resolve: { alias },
  // `npm run test:agents` runs those that need the real agents.
  test: { include: ["test/**/*.test.ts"], exclude: ["test/agents/**"], testTimeout: 60_000, hookTimeout: 60_000 },
});
