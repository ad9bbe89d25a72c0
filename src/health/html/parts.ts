import type { Fact } from "../report/rules.js";
import { type Column, filledColumns } from "../report/tables.js";
import { html, type Markup } from "./markup.js";

export interface MarkupColumn<Row> extends Omit<Column<Row>, "cell"> {
  readonly cell: (row: Row) => string | Markup;
}

export function table<Row>(allColumns: readonly MarkupColumn<Row>[], rows: readonly Row[]): Markup {
  const columns = filledColumns(allColumns, rows);
  const aligned = ({ numeric }: MarkupColumn<Row>) => numeric && html` class="figure"`;
  const head = columns.map((column) => html`<th${aligned(column)}>${column.title}</th>`);
  const body = rows.map(
    (row) => html`<tr>${columns.map((column) => html`<td${aligned(column)}>${column.cell(row)}</td>`)}</tr>\n`,
  );
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

export const factList = (facts: readonly Fact[]): Markup =>
  html`<dl>${facts.map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`;

/** Shows the first `limit` items, and folds the rest away. */
export function folded<Item>(
  items: readonly Item[],
  limit: number,
  render: (items: readonly Item[]) => Markup,
): Markup {
  const rest = items.slice(limit);
  const more =
    rest.length > 0 && html`<details class="more"><summary>${rest.length} more</summary>${render(rest)}</details>`;
  return html`${render(items.slice(0, limit))}${more}`;
}

export const LEGEND = html`<span class="legend"><i class="repaired"></i>repaired <i class="bounced"></i>bounced</span>`;

/** `html` makes a line break a space, as it does any control character. */
export const lines = (text: string): Markup[] => text.split("\n").map((line) => html`${line}\n`);
