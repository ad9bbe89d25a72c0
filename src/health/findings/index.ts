import { groupBy, heaviestFirst } from "../counts.js";
import { commandLine, namingOf } from "../naming.js";
import type { Finding, ModelHealth } from "../types.js";
import { printable } from "../words.js";
import { type Draft, SEVERITIES } from "./draft.js";
import { jumpFindings } from "./jump.js";
import { lessonFindings } from "./lessons.js";
import { lostTurnFindings } from "./lost-turns.js";
import { madeUpNameFindings } from "./made-up-names.js";
import { modeFindings } from "./modes.js";
import { nearTwinFindings } from "./near-twin.js";
import { sharedFieldFindings } from "./shared-field.js";
import { trafficFindings } from "./traffic.js";

function complete(draft: Draft, models: readonly ModelHealth[], message: string, command: string | null) {
  const { kind, tool = null, mode = null, advice, config = null, weight } = draft;
  const keys = models.map(({ host, endpoint, model }) => ({ host, endpoint, model }));
  const severity = SEVERITIES[kind];
  const finding: Finding = { kind, severity, models: keys, tool, mode, message, advice, command, config };
  return { finding, weight };
}

const draftsFor = (model: ModelHealth, since: number, now: number) => [
  ...jumpFindings(model, now),
  ...trafficFindings(model, since),
  ...lostTurnFindings(model),
  ...madeUpNameFindings(model),
  ...lessonFindings(model),
  ...modeFindings(model),
];

/** `recent` and `whole` are the same models: over the period that begins at `since`, and since the store began. */
export function findingsOf(
  recent: readonly ModelHealth[],
  whole: readonly ModelHealth[],
  since: number,
  now: number,
): Finding[] {
  const naming = namingOf(recent);
  const isInUse = ({ lastSeen }: ModelHealth) => lastSeen === null || lastSeen >= since;
  const about = (model: ModelHealth, draft: Draft, command: string | null) =>
    complete(draft, [model], `${printable(naming.label(model))}: ${draft.message}`, command);
  const commandOf = (model: ModelHealth, { command, namesModel }: Draft) =>
    command ? (namesModel ? commandLine(command) : naming.command(model, ...command)) : null;

  const found = [
    ...recent.flatMap((model) =>
      draftsFor(model, since, now).map((draft) => about(model, draft, commandOf(model, draft))),
    ),
    ...nearTwinFindings(whole, naming)
      .filter(({ model }) => isInUse(model))
      .map(({ model, draft, command }) => about(model, draft, command)),
    ...sharedFieldFindings(whole, since).map(({ draft, models }) => complete(draft, models, draft.message, null)),
  ];
  const byKind = groupBy(found, ({ finding }) => finding.kind);
  return Object.keys(SEVERITIES)
    .flatMap((kind) =>
      heaviestFirst(
        byKind.get(kind) ?? [],
        ({ weight }) => weight,
        ({ finding }) => finding.message,
      ),
    )
    .map(({ finding }) => finding);
}
