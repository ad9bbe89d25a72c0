import { groupBy, heaviestFirst, sumOf } from "../counts.js";
import { causeInWords } from "../fault-words.js";
import type { ModelHealth } from "../types.js";
import { counted, figure, listed, printable } from "../words.js";
import type { Draft } from "./draft.js";

const LEAST_MODELS = 3;
/** Of the models that call the tool. Among hundreds, three get anything wrong. */
const LEAST_SHARE_OF_MODELS = 1 / 3;
/** Of one model's calls to the tool. */
const LEAST_FAULT_RATE = 0.05;

/** One model behind several hosts or endpoints is still one opinion about a schema. */
const distinctModels = (uses: readonly { model: ModelHealth }[]) => new Set(uses.map(({ model }) => model.model)).size;

/** Fields that trip many models, which points at the schema and not at them. */
export function sharedFieldFindings(
  models: readonly ModelHealth[],
  since: number,
): { draft: Draft; models: ModelHealth[] }[] {
  const allUses = models.flatMap((model) => model.tools.map((tool) => ({ model, tool })));
  return [...groupBy(allUses, ({ tool }) => tool.tool)].flatMap(([name, uses]) => {
    const callers = distinctModels(uses);
    const trips = uses.flatMap(({ model, tool }) =>
      [
        ...groupBy(
          tool.fields.filter(({ lastSeen }) => lastSeen >= since),
          ({ path }) => path,
        ),
      ]
        .filter(
          ([path, fields]) => path !== "" && sumOf(fields, ({ faults }) => faults) >= LEAST_FAULT_RATE * tool.calls,
        )
        .flatMap(([, fields]) => fields.map((field) => ({ model, ...field }))),
    );
    return [...groupBy(trips, ({ path }) => path)].flatMap(([path, onField]) => {
      const tripped = distinctModels(onField);
      if (tripped < Math.max(LEAST_MODELS, callers * LEAST_SHARE_OF_MODELS)) return [];
      const causes = heaviestFirst(
        [...groupBy(onField, ({ cause }) => cause)],
        ([, rows]) => sumOf(rows, ({ faults }) => faults),
        ([cause]) => cause,
      ).map(([cause]) => printable(causeInWords(cause)));
      const draft: Draft = {
        kind: "shared-field",
        tool: name,
        weight: sumOf(onField, ({ faults }) => faults),
        message: `${figure(tripped)} of the ${counted(callers, "model")} that call ${printable(name)} get ${printable(path)} wrong (${listed(causes, 3)}).`,
        advice: "That points at the schema: describe the field with an example, or accept what the models send.",
      };
      return [{ draft, models: [...new Set(onField.map(({ model }) => model))] }];
    });
  });
}
