import { pickModels } from "../../health/filter.js";
import type { ModelHealth } from "../../health/index.js";
import { lessonsInOrder } from "../../health/report/rules.js";
import { rulesText, silencedModes } from "../../health/text/rules.js";
import type { ReportFlags } from "./flags.js";
import { printJson, terminalOf } from "./print.js";
import { healthOf, nothingFound, withRecords } from "./records.js";

function rulesData(health: ModelHealth) {
  const { host, endpoint, model, teaching } = health;
  const lessons = lessonsInOrder(health);
  const rules = lessons.filter(({ tool }) => tool === null).map(({ subject, ...rule }) => ({ mode: subject, ...rule }));
  return { host, endpoint, model, block: teaching.block, lessons, rules, silenced: silencedModes(health) };
}

export function showRules(flags: ReportFlags): Promise<void> {
  return withRecords(flags, async (records) => {
    const { version, models } = healthOf({ ...records, profiles: pickModels(records.profiles, flags) });
    if (flags.json) printJson({ version, models: models.map(rulesData) });
    else if (models.length === 0) console.log(nothingFound(records));
    else console.log(rulesText(models, records.naming, terminalOf(process.stdout), records.now));
  });
}
