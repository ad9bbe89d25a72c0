import { modeRows } from "../src/repair/mode-rows.js";

function code(text: string): string {
  if (text === "") return "nothing";
  const fence = text.includes("`") ? "``" : "`";
  const padding = text.includes("`") ? " " : "";
  return fence + padding + text.replaceAll("|", "\\|").replaceAll("\t", "⇥") + padding + fence;
}

/** docs/modes.md, from the registry. */
export function modesPage(): string {
  const rows = modeRows().map(({ name, evidence, example }) => {
    const shown = example ? `${code(example.sent)} → ${code(example.ran)}` : "";
    return `| ${code(name)} | ${shown} | ${evidence} |`;
  });
  return [
    "# Repair modes",
    "",
    "A mode applies only with the evidence that makes its reading the only one. `toolcoach modes` gives each one's step,",
    "summary and rule, and [Repair](repair.md) the options. `npm run docs` writes this page from the registry.",
    "",
    "| Mode | Example | Evidence |",
    "| --- | --- | --- |",
    ...rows,
    "",
  ].join("\n");
}
