import { modeRows } from "../src/repair/mode-rows.js";

function code(text: string): string {
  if (text === "") return "nothing";
  const fence = text.includes("`") ? "``" : "`";
  const padding = text.includes("`") ? " " : "";
  return fence + padding + text.replaceAll("|", "\\|").replaceAll("\t", "⇥") + padding + fence;
}

/** docs/modes.md, from the registry. */
export function modesPage(): string {
  const rows = modeRows().map(({ name, step, summary, evidence, example }) =>
    ["", code(name), step, summary, evidence, example ? code(example.sent) : "", example ? code(example.ran) : "", ""]
      .join(" | ")
      .trim(),
  );
  return [
    "# Repair modes",
    "",
    "`npm run docs` writes this page from the registry. `toolcoach modes NAME` shows a mode's rule, and",
    '[Repair](repair.md) explains the steps and the options. Without what "Only if" asks for, an invalid call bounces.',
    "",
    "| Mode | Step | What it does | Only if | Sent | Runs as |",
    "| --- | --- | --- | --- | --- | --- |",
    ...rows,
    "",
  ].join("\n");
}
