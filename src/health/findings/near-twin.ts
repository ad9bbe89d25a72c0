import { groupBy } from "../counts.js";
import type { Naming } from "../naming.js";
import type { ModelHealth } from "../types.js";
import { counted, printable } from "../words.js";
import type { Draft } from "./draft.js";

/** After so many calls, a model with no lesson has shown that it needs none. */
const NEW_UNTIL_CALLS = 100;
const PACKAGING = /(?<![a-z\d])(?:i?q\d\w*|(?:b?f|fp|int)\d+|\dbit|gguf|awq|gptq|mlx|instruct|it)(?![a-z\d])/g;

/** A name without its publisher, its quantisation and its punctuation. The size and the version stay. */
const coreOf = ({ model }: ModelHealth) =>
  model
    .toLowerCase()
    .replace(/^.*\//, "")
    .replace(PACKAGING, "")
    .replace(/[^\p{L}\d.]|\.(?!\d)/gu, "");

const lessonsInUse = ({ lessons }: ModelHealth) =>
  lessons.filter(({ rule, configured }) => rule === "active" && !configured);

/** Models that start from nothing, beside one that is much the same and has been taught. Takes totals since the store began. */
export function nearTwinFindings(models: readonly ModelHealth[], { label, command }: Naming) {
  return [...groupBy(models, coreOf).values()].flatMap((alike) => {
    const twin = alike.find((model) => lessonsInUse(model).length > 0);
    if (!twin) return [];
    const isNew = ({ lessons, teaching, calls }: ModelHealth) =>
      lessons.length === 0 && teaching.ruledConversations === 0 && calls < NEW_UNTIL_CALLS;
    return alike.filter(isNew).map((model) => {
      const draft: Draft = {
        kind: "near-twin",
        weight: lessonsInUse(twin).length,
        message: `starts from nothing, while ${printable(label(twin))} has learnt ${counted(lessonsInUse(twin).length, "lesson")}.`,
        advice: "To start it with those, put what this prints in the file of --config.",
      };
      return { model, draft, command: command(twin, "rules", "export", "--as", model.model) };
    });
  });
}
