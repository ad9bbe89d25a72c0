import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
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

const { metafile } = await build({
  entryPoints: [...entryPoints, { source: "src/cli/main.ts", bundle: "cli" }]
    .filter(({ source }) => existsSync(source))
    .map(({ source, bundle }) => ({ in: source, out: bundle })),
  outdir: "dist",
  chunkNames: "chunks/[name]-[hash]",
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
  external: ["redis", "@opentelemetry/api", "commander", "hono", "@hono/node-server"],
});

chmodSync("dist/cli.js", 0o755);
writeFileSync("dist/THIRD-PARTY-LICENSES.txt", licencesOf(Object.keys(metafile.inputs)));
execFileSync(process.execPath, ["node_modules/typescript/bin/tsc", "--emitDeclarationOnly", "--noCheck"], {
  stdio: "inherit",
});
