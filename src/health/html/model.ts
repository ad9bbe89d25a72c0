import type { LifeEvent } from "../../../store/index.js";
import type { LessonStatus } from "../../teaching/index.js";
import { faultsIn, groupBy } from "../counts.js";
import { modelFacts } from "../report/facts.js";
import { lessonFacts, lessonsInOrder, standingOf, stateOf, VERDICTS } from "../report/rules.js";
import {
  type Column,
  FAULT_COLUMNS,
  faultyTools,
  MODE_COLUMNS,
  SHAPE_COLUMNS,
  TOOL_COLUMNS,
} from "../report/tables.js";
import { dateOf } from "../report/time.js";
import type { ModeHealth, ModelHealth } from "../types.js";
import { counted, outOf, percent } from "../words.js";
import { dailyChart, faultBars, intervalChart, type Period, periodOf } from "./charts.js";
import { html, type Markup } from "./markup.js";
import { factList, folded, LEGEND, lines, table } from "./parts.js";

const TOP_ROWS = 8;

const eventText = ({ event, verdict }: LifeEvent) => (verdict ? `${event}: ${VERDICTS[verdict]}` : event);

/** A mode's firings, or a tool's bounces. */
function faultDays({ modes, tools }: ModelHealth, { subject, tool }: LessonStatus): ModeHealth["days"] {
  if (tool === null) return modes.find(({ mode }) => mode === subject)?.days ?? [];
  const days = tools.find((each) => each.tool === tool)?.days ?? [];
  return days.map(({ day, bounced, calls }) => ({ day, fired: bounced, chances: calls }));
}

function lessonLife(model: ModelHealth, lesson: LessonStatus, now: number): Markup {
  const { subject, tool, verdict, history, text, trial } = lesson;
  const title = tool === null ? "Calls with this fault, by day" : "Calls that bounced, by day";
  const bars = faultDays(model, lesson)
    .filter(({ chances }) => chances > 0)
    .map(({ day, fired, chances }) => ({
      day,
      tip: `${outOf(fired, chances)} calls`,
      parts: [{ kind: tool === null ? "repaired" : "bounced", share: fired / chances }],
    }));
  // Events of one day share a mark, since theirs would overlap.
  const steps = [...groupBy(history, ({ at }) => dateOf(at))];
  const marks = steps.map(([, [{ at }]]) => at);
  const period = periodOf([...marks, ...bars.map(({ day }) => day)], now);
  return html`<article class="rule">
<h4>${subject} <span class="tag">${stateOf(lesson)}</span>${verdict !== "unmeasured" && html` <span class="tag ${verdict}">${VERDICTS[verdict]}</span>`}</h4>
${text && html`<blockquote>${lines(text)}</blockquote>`}
<div class="pair">
<div><span class="quiet">${title}</span>${dailyChart(title, bars, period, 64, marks)}
<ol class="life">${steps.map(([date, events]) => html`<li>${events.map(eventText).join(", ")} <time>${date}</time></li>`)}</ol></div>
<div>${factList([["status", standingOf(lesson, now)], ...lessonFacts(lesson)])}${trial && intervalChart(trial)}</div>
</div></article>`;
}

function listing<Row>(title: string, columns: readonly Column<Row>[], rows: readonly Row[]) {
  return rows.length > 0 && html`<h3>${title}</h3>${folded(rows, TOP_ROWS, (some) => table(columns, some))}`;
}

export interface Placing {
  readonly id: string;
  readonly label: string;
  readonly open: boolean;
}

export function modelSection(model: ModelHealth, { id, label, open }: Placing, period: Period, now: number): Markup {
  const lessons = lessonsInOrder(model);
  const gist = `${counted(model.calls, "call")}, ${percent(faultsIn(model), model.calls)} with a fault`;
  // The anchor is inside, because a browser opens a folded section to show a link's target.
  return html`<details class="card model"${open && html` open`}>
<summary><b>${label}</b> <span class="quiet">${gist}</span></summary>
<div class="pair" id="${id}">
<div><h3>Faults by day ${LEGEND}</h3>${dailyChart("Faults by day", faultBars(model.days), period, 110)}</div>
<div><h3>Summary</h3>${factList(modelFacts(model, now))}</div>
</div>
${listing("What faults cost", FAULT_COLUMNS, model.faults)}
${lessons.length > 0 && html`<h3>Lessons</h3>${lessons.map((lesson) => lessonLife(model, lesson, now))}`}
${listing("Modes", MODE_COLUMNS, model.modes)}
${listing("Tools with faults", TOOL_COLUMNS, faultyTools(model))}
${listing("Not repaired", SHAPE_COLUMNS, model.unrepaired)}
</details>\n`;
}
