import { canonicalEndpoint, canonicalModel, type ProfileKey, profileId } from "../../store/index.js";
import { faultsIn, heaviestFirst, outcomesOf, startOfLastDays } from "./counts.js";
import type { Health, ModelHealth, ToolHealth } from "./types.js";
import { printable } from "./words.js";

export type ModelFilter = { readonly [Part in keyof ProfileKey]?: string | undefined };

export interface HealthFilter extends ModelFilter {
  readonly tool?: string | undefined;
  readonly mode?: string | undefined;
  readonly seenWithin?: number | undefined;
}

const isNamed = (name: string, wanted: string) => name === wanted || printable(name) === wanted;

/** A whole name picks only itself, so `gpt-4o` leaves out `gpt-4o-mini`. Otherwise a part of a name will do. */
export function pickModels<Key extends ProfileKey>(keys: readonly Key[], filter: ModelFilter): readonly Key[] {
  const { model, endpoint, host } = filter;
  const canonical = { model: model && canonicalModel(model), endpoint: endpoint && canonicalEndpoint(endpoint), host };
  return (["model", "endpoint", "host"] as const).reduce((left, part) => {
    const wanted = canonical[part];
    if (wanted === undefined) return left;
    if (wanted === "" || keys.some((key) => isNamed(key[part], wanted))) {
      return left.filter((key) => isNamed(key[part], wanted));
    }
    return left.filter((key) => key[part].toLowerCase().includes(wanted.toLowerCase()));
  }, keys);
}

/** The counts of calls become the tool's own. The store counts modes across tools, so theirs stay whole. */
function onTool(model: ModelHealth, wanted: string): ModelHealth[] {
  const tool = model.tools.find(({ tool }) => isNamed(tool, wanted));
  if (!tool) return [];
  const causesIn = (tools: readonly ToolHealth[]) =>
    new Set(tools.flatMap(({ fields }) => fields.map(({ cause }) => cause)));
  const [here, anywhere] = [causesIn([tool]), causesIn(model.tools)];
  // A mode that repairs the call as a whole leaves no trace of its tool, so it cannot be ruled out.
  const mayHaveFired = (mode: string) => here.has(mode) || (faultsIn(tool) > 0 && !anywhere.has(mode));
  return [
    {
      ...model,
      ...outcomesOf(tool),
      roundTripsSaved: tool.repaired,
      afterRepair: tool.afterRepair,
      days: tool.days,
      tools: [tool],
      modes: model.modes.filter(({ mode }) => mayHaveFired(mode)),
      lessons: model.lessons.filter(
        (lesson) => lesson.tool === tool.tool || (lesson.tool === null && mayHaveFired(lesson.subject)),
      ),
      faults: model.faults.filter((fault) => fault.tool === tool.tool),
      unrepaired: model.unrepaired.filter((shape) => shape.tool === tool.tool),
    },
  ];
}

function onMode(model: ModelHealth, wanted: string): ModelHealth[] {
  const modes = model.modes.filter(({ mode }) => mode === wanted);
  const tools = model.tools
    .map((tool) => ({ ...tool, fields: tool.fields.filter(({ cause }) => cause === wanted) }))
    .filter(({ fields }) => fields.length > 0);
  const lessons = model.lessons.filter(({ subject }) => subject === wanted);
  return modes.length > 0 ? [{ ...model, modes, tools, lessons, faults: [], unrepaired: [] }] : [];
}

/** Filters after building, since a finding such as a field that many models get wrong needs them all. */
export function narrow(health: Health, filter: HealthFilter, now: number): Health {
  const { tool, mode, seenWithin } = filter;
  const models = pickModels(health.models, filter)
    .filter(({ lastSeen }) => seenWithin === undefined || (lastSeen ?? 0) >= startOfLastDays(seenWithin, now))
    .flatMap((model) => (tool === undefined ? [model] : onTool(model, tool)))
    .flatMap((model) => (mode === undefined ? [model] : onMode(model, mode)));
  const ids = new Set(models.map(profileId));
  const findings = health.findings
    .filter((finding) => finding.models.some((key) => ids.has(profileId(key))))
    .filter((finding) => tool === undefined || (finding.tool !== null && isNamed(finding.tool, tool)))
    .filter((finding) => mode === undefined || finding.mode === mode);
  return { ...health, models, findings };
}

export const mostFaultsFirst = (models: readonly ModelHealth[]): ModelHealth[] =>
  heaviestFirst([...models], faultsIn, ({ model, endpoint, host }) => `${model} ${endpoint} ${host}`);
