import { readdirSync, readFileSync } from "node:fs";
import { posix } from "node:path";
import * as main from "toolcoach";
import { expect, it } from "vitest";

/** A folder may import only from its own row and the rows below it. */
const LAYERS = [
  ["src/cli", "src/index.ts"],
  ["src/adapters", "src/replay", "src/probe", "src/examples"],
  ["src/coach"],
  ["src/exchange"],
  ["src/conversation"],
  ["src/counters"],
  ["src/health"],
  ["src/teaching", "src/wire", "src/text", "src/telemetry", "src/runtime.ts"],
  ["src/repair"],
  ["src/schema"],
  ["src/agents", "src/limits.ts", "src/lines.ts"],
];
const STANDALONE = ["registry", "prompts", "store"];

const isIn = (file, part) => file === part || file.startsWith(`${part}/`);
const layerOf = (file) => LAYERS.findIndex((parts) => parts.some((part) => isIn(file, part)));

const files = ["src", ...STANDALONE]
  .flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file.replaceAll("\\", "/")}`),
  )
  .filter((file) => file.endsWith(".ts"));

const imports = files.flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, specifier]) => ({
    file,
    target: specifier.startsWith(".") ? posix.join(posix.dirname(file), specifier).replace(/\.js$/, ".ts") : specifier,
  })),
);

it("keeps registry, prompts and store apart from src and from each other", () => {
  const parts = ["src", ...STANDALONE];
  const partOf = (file) => parts.find((part) => isIn(file, part));
  expect(
    imports.filter(({ file, target }) => partOf(file) !== "src" && partOf(target) && partOf(target) !== partOf(file)),
  ).toEqual([]);
});

it("runs imports one way through src", () => {
  expect(files.filter((file) => isIn(file, "src") && layerOf(file) < 0)).toEqual([]);
  expect(imports.filter(({ file, target }) => isIn(target, "src") && layerOf(target) < layerOf(file))).toEqual([]);
});

it("keeps the disk and the network out of the decisions", () => {
  const pure = ["registry", "prompts", "src/schema", "src/repair", "src/teaching", "src/text"];
  const isImpure = ({ file, target }) =>
    pure.some((part) => isIn(file, part)) && /^node:(?!(?:util|vm|querystring)$)/.test(target);
  expect(imports.filter(isImpure)).toEqual([]);
});

it("exports few values, and documents every export", () => {
  expect(Object.keys(main).sort()).toEqual([
    "ABSENT",
    "PathString",
    "UNCERTAIN",
    "createCoach",
    "createRepairer",
    "memoryStore",
  ]);
  const source = ["src/index.ts", "src/coach/index.ts"].map((file) => readFileSync(file, "utf8")).join("");
  const names = [...source.matchAll(/export (?:type )?\{([^}]+)\}/g)].flatMap(([, list]) =>
    list.match(/\w+(?=\s*(?:,|$))/g),
  );
  const page = readFileSync("docs/api.md", "utf8");
  expect(names.filter((name) => !new RegExp(`\\b${name}\\b`).test(page))).toEqual([]);
});
