import { styleText } from "node:util";
import { neutralise } from "../../../prompts/neutralise.js";
import type { Fact } from "../report/rules.js";
import { type Column, filledColumns } from "../report/tables.js";

// Recorded names reach a terminal only through `clip`, `wrap` and `verbatim`, which neutralise whatever they are given.

export interface Terminal {
  readonly width: number;
  readonly colour: boolean;
}

type Style = "bold" | "dim" | "red" | "yellow" | "cyan";

export const paint = ({ colour }: Terminal, style: Style, text: string): string =>
  colour ? styleText(style, text, { validateStream: false }) : text;

const WIDE = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}]/gu;
const GAP = "  ";
/** A column of names is not squeezed below this, even if the line then wraps. */
const LEAST_COLUMN = 16;
const LONGEST_PARAGRAPH = 4000;

const widthOf = (text: string) => text.replace(WIDE, "ww").replace(/\p{M}/gu, "").length;

export const clip = (text: string, width: number): string => neutralise(text, Math.max(width, LEAST_COLUMN));

export const wrap = (text: string, width: number): string[] => broken(neutralise(text, LONGEST_PARAGRAPH), width);

function broken(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** Text whose every character matters, such as JSON. Only what a terminal would act on is replaced. */
export const verbatim = (text: string): string[] =>
  text.split("\n").map((line) => line.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, " "));

/** The same within the width, behind a bar that sets it apart from the report's own words. */
export const quoted = (terminal: Terminal, text: string): string[] =>
  verbatim(text).flatMap((line) =>
    broken(line, terminal.width - 2).map((part) => `${paint(terminal, "dim", "|")} ${part}`),
  );

export const indent = (lines: readonly string[], by = GAP): string[] => lines.map((line) => line && by + line);

export const narrowed = (terminal: Terminal): Terminal => ({ ...terminal, width: terminal.width - GAP.length });

/** Joins the sections that have any lines, with a blank line between them. */
export const stacked = (sections: readonly (readonly string[])[]): string[] =>
  sections.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));

export function factLines(terminal: Terminal, facts: readonly Fact[], labelWidth: number): string[] {
  return facts.flatMap(([label, text]) =>
    wrap(text, terminal.width - labelWidth).map(
      (line, index) => paint(terminal, "dim", (index === 0 ? label : "").padEnd(labelWidth)) + line,
    ),
  );
}

/** Takes the excess from the widest columns, and never from one of figures. */
function squeeze(columns: { width: number; numeric?: true | undefined }[], room: number): void {
  const flexible = columns.filter(({ numeric }) => !numeric);
  for (let excess = columns.reduce((sum, { width }) => sum + width, -room); excess > 0; excess--) {
    const [widest] = flexible.sort((a, b) => b.width - a.width);
    if (!widest || widest.width <= LEAST_COLUMN) return;
    widest.width--;
  }
}

/** Keeps both ends, since related models and tools share long prefixes. */
function shorten(text: string, width: number): string {
  if (text.length <= width) return text;
  const head = Math.ceil(width / 2);
  return clip(`${text.slice(0, head)}…${text.slice(head + 1 - width)}`, width);
}

export function tableLines<Row>(
  terminal: Terminal,
  allColumns: readonly Column<Row>[],
  rows: readonly Row[],
): string[] {
  if (rows.length === 0) return [];
  const columns = filledColumns(allColumns, rows).map(({ title, cell, numeric }) => {
    const cells = [title, ...rows.map((row) => clip(cell(row), 2 * terminal.width))];
    return { cells, numeric, width: cells.reduce((widest, text) => Math.max(widest, widthOf(text)), 0) };
  });
  squeeze(columns, terminal.width - GAP.length * (columns.length - 1));
  const lineAt = (index: number) =>
    columns
      .map(({ cells, numeric, width }) => {
        const text = shorten(cells[index] ?? "", width);
        const padding = " ".repeat(Math.max(0, width - widthOf(text)));
        return numeric ? padding + text : text + padding;
      })
      .join(GAP)
      .trimEnd();
  return [paint(terminal, "dim", lineAt(0)), ...rows.map((_, index) => lineAt(index + 1))];
}
