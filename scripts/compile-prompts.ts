import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import Handlebars from "handlebars";

const SECTION_HEADING = /^\{\{!-- # ([\w.-]+) --\}\}\r?\n/m;

/** A file is one template, or several under `{{!-- # name --}}` headings, known as `file.name`. */
function templatesIn(folder: string, file: string): [id: string, source: string][] {
  const id = file.slice(0, -".hbs".length).replaceAll(sep, "/");
  const [preamble = "", ...sections] = readFileSync(join(folder, file), "utf8").split(SECTION_HEADING);
  if (sections.length === 0) return [[id, preamble]];
  return sections.flatMap((name, index) => (index % 2 ? [] : [[`${id}.${name}`, sections[index + 1] ?? ""]]));
}

/** Precompiled templates survive bundling and need no code generation at run time. */
export function compilePrompts(folder: string): void {
  const templates = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((file) => file.endsWith(".hbs"))
    .sort()
    .flatMap((file) => templatesIn(folder, file));
  const entries = templates.map(([id, source]) => {
    const compiled = Handlebars.precompile(source.replaceAll("\r\n", "\n").trim(), {
      noEscape: true,
      knownHelpersOnly: true,
    });
    return `  ${JSON.stringify(id)}: () => (${compiled}),\n`;
  });
  const ids = templates.map(([id]) => JSON.stringify(id)).join(" | ") || "never";
  writeFileSync(
    join(folder, "generated.ts"),
    `// @ts-nocheck\nexport type PromptId = ${ids};\nexport const specs: Record<PromptId, () => object> = {\n${entries.join("")}};\n`,
  );
}
