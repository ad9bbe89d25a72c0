import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, build } from "esbuild";
import { compilePrompts } from "./compile-prompts.js";
import { entryPoints } from "./entry-points.js";

/** Bundled code must travel with its licences. */
function licencesOf(inputs: string[]): string {
  const packages = new Set(inputs.flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []));
  const notices = [...packages].sort().flatMap((folder) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `# ${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, file), "utf8")}`),
  );
  return notices.join("\n\n");
}

rmSync("dist", { recursive: true, force: true });
compilePrompts("prompts");

const settings = {
  outdir: "dist",
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20.19",
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  metafile: true,
  // Optional peers, and what only the command loads.
  external: [
    "redis",
    "@opentelemetry/api",
    "commander",
    "cross-spawn",
    "jsonc-parser",
    "hono",
    "@hono/node-server",
    "prom-client",
    "https-proxy-agent",
  ],
} satisfies BuildOptions;

// Built together, the command's many lazy imports would cut the library into dozens of files, each a cost at import.
const builds = await Promise.all([
  build({
    ...settings,
    chunkNames: "shared/[hash]",
    entryPoints: entryPoints.map(({ source, bundle }) => ({ in: source, out: bundle })),
  }),
  build({
    ...settings,
    chunkNames: "cli/[name]-[hash]",
    entryPoints: [{ in: "src/cli/main.ts", out: "cli" }],
    // The MCP client starts servers with a CommonJS package, which requires Node's own modules.
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  }),
]);

chmodSync("dist/cli.js", 0o755);
// Imported late, since it needs the compiled prompts.
const { Config } = await import("../src/cli/shared/config.js");
const configSchema = { $schema: "http://json-schema.org/draft-07/schema#", title: "toolcoach --config", ...Config };
writeFileSync("dist/config.schema.json", `${JSON.stringify(configSchema, null, 2)}\n`);
writeFileSync(
  "dist/THIRD-PARTY-LICENSES.txt",
  licencesOf(builds.flatMap(({ metafile }) => Object.keys(metafile.inputs))),
);
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--noCheck"], {
  stdio: "inherit",
});
