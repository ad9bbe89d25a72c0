import { jsonText } from "../../health/config-text.js";
import { groupBy } from "../../health/counts.js";
import { pickModels } from "../../health/filter.js";
import { counted } from "../../health/words.js";
import { learntSection } from "../../teaching/index.js";
import type { ReportFlags } from "./flags.js";
import { modelsNamed, nothingFound, withRecords } from "./records.js";

export interface ExportFlags extends ReportFlags {
  /** The name or pattern to file the section under. */
  readonly as?: string | undefined;
}

/** Prints a config file with a section for each model that has learnt something. */
export function exportRules(flags: ExportFlags): Promise<void> {
  return withRecords(flags, async (records) => {
    const picked = pickModels(records.profiles, flags);
    if (picked.length === 0) throw new Error(nothingFound(records));
    const learnt = picked
      .map((profile) => ({ profile, section: learntSection(profile, records.lessonCatalogue, records.now) }))
      .filter(({ section }) => Object.keys(section).length > 0);
    if (learnt.length === 0) throw new Error(`Nothing has been learnt for ${modelsNamed(picked, records.naming)} yet.`);

    const byName = [...groupBy(learnt, ({ profile }) => flags.as ?? profile.model)];
    const rivals = byName.find(([, same]) => same.length > 1)?.[1].map(({ profile }) => profile);
    if (rivals) {
      const names = `${counted(rivals.length, "model")} would share one section: ${modelsNamed(rivals, records.naming)}`;
      throw new Error(`${names}. Pick one with --model, --endpoint or --host.`);
    }
    console.log(jsonText({ models: Object.fromEntries(byName.map(([name, [{ section }]]) => [name, section])) }, 2));
  });
}
