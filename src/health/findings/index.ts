import { groupBy, heaviestFirst } from "../counts.js";
import { namingOf } from "../naming.js";
import type { Finding, ModelHealth } from "../types.js";
import { printable } from "../words.js";
import { type Draft, SEVERITIES } from "./draft.js";
import { jumpFindings } from "./jump.js";
import { modeFindings } from "./modes.js";
import { sharedFieldFindings } from "./shared-field.js";
import { trafficFindings } from "./traffic.js";

function complete(draft: Draft, models: readonly ModelHealth[], message: string, command: string | null) {
  const { kind, tool = null, mode = null, advice, weight } = draft;
  const keys = models.map(({ host, endpoint, model }) => ({ host, endpoint, model }));
  const finding: Finding = { kind, severity: SEVERITIES[kind], models: keys, tool, mode, message, advice, command };
  return { finding, weight };
}

export function findingsOf(models: readonly ModelHealth[], now: number): Finding[] {
  const { label, command } = namingOf(models);
  const ofOneModel = models.flatMap((model) =>
    [...jumpFindings(model, now), ...trafficFindings(model), ...modeFindings(model)].map((draft) =>
      complete(
        draft,
        [model],
        `${printable(label(model))}: ${draft.message}`,
        draft.command ? command(model, ...draft.command) : null,
      ),
    ),
  );
  const ofMany = sharedFieldFindings(models).map(({ draft, models }) => complete(draft, models, draft.message, null));
  const byKind = groupBy([...ofOneModel, ...ofMany], ({ finding }) => finding.kind);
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
