import { type Terminal, tableLines, wrap } from "../health/text/layout.js";
import { counted, listed } from "../health/words.js";
import { type Interval, wilson } from "../teaching/index.js";
import { changeInterval, countOf, type Pair, type Verdict } from "./comparison.js";
import type { ExamplesResult } from "./index.js";

interface Row {
  readonly label: string;
  readonly pairs: readonly Pair[];
}

const points = (share: number) => Math.round(100 * share);
const signed = (share: number) => `${points(share) > 0 ? "+" : ""}${points(share)}`;
const range = (interval: Interval, write: (share: number) => unknown) => `(${interval.map(write).join(" to ")})`;

const rightCalls =
  (arm: "without" | "with") =>
  ({ pairs }: Row) => {
    const right = countOf(pairs, arm, "right");
    return `${points(right / pairs.length)}% ${range(wilson(right, pairs.length), points)}`;
  };

function change({ pairs }: Row): string {
  const gain = countOf(pairs, "with", "right") - countOf(pairs, "without", "right");
  return `${signed(gain / pairs.length)} ${range(changeInterval(pairs), signed)}`;
}

const wrongCalls = ({ pairs }: Row) => `${countOf(pairs, "without", "wrong")} to ${countOf(pairs, "with", "wrong")}`;

const COLUMNS = [
  { title: "Tool", cell: ({ label }: Row) => label },
  { title: "Requests", cell: ({ pairs }: Row) => String(pairs.length), numeric: true },
  { title: "Right without", cell: rightCalls("without"), numeric: true },
  { title: "Right with", cell: rightCalls("with"), numeric: true },
  { title: "Change, in points", cell: change, numeric: true },
  { title: "Wrong calls", cell: wrongCalls, numeric: true },
] as const;

const CONCLUSIONS: Record<Verdict, string> = {
  helped: "The examples helped. Read them, and put the section on standard output in your config file.",
  unclear:
    "The examples made no clear difference, so none is given. More --requests or a stronger writer may show one.",
  harmed: "The examples did harm, over all or to the tools that have none, so none is given.",
};

export function reportLines(terminal: Terminal, { examples, pairs, untested, verdict }: ExamplesResult): string[] {
  const taught = examples.map(({ tool }) => tool);
  const rows = [
    ...taught.map((label) => ({ label, pairs: pairs.filter(({ tool }) => tool === label) })),
    { label: "Tools with no new example", pairs: pairs.filter(({ tool }) => !taught.includes(tool)) },
    { label: "All", pairs },
  ].filter((row) => row.pairs.length > 0);
  const notes = [
    untested.length > 0 &&
      `The writer failed on ${counted(untested.length, "tool")}, left untested: ${listed(untested, 10)}.`,
    verdict
      ? `Intervals are 95%. ${CONCLUSIONS[verdict]}`
      : "The model found no tool hard that lacks an example, so none is given.",
  ];
  const table = tableLines(terminal, COLUMNS, rows);
  return ["", ...table, ...(verdict ? [""] : []), ...notes.flatMap((note) => (note ? wrap(note, terminal.width) : []))];
}
