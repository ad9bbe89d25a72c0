import { sumOf, totalOf } from "../counts.js";
import type { Endings, ModelHealth } from "../types.js";
import { counted, figure, outOf, percent } from "../words.js";
import { type Fact, isActive, knownFacts } from "./rules.js";
import { ago } from "./time.js";

/** The usual rule of thumb for English; the model's own tokeniser is not at hand. */
const CHARS_PER_TOKEN = 4;

const sized = (chars: number) =>
  `${counted(chars, "character")} (about ${counted(Math.ceil(chars / CHARS_PER_TOKEN), "token")})`;

export const successRate = ({ succeeded, failed }: Endings): string => percent(succeeded, succeeded + failed);

export function blockSize({ teaching: { block } }: ModelHealth): string {
  return block ? `${sized(block.length)} in each new conversation's system prompt` : "nothing in the system prompt";
}

function savings({ roundTripsSaved, afterRepair: { succeeded, failed } }: ModelHealth): string {
  const ended = succeeded + failed;
  const ending = ended > 0 ? `${outOf(succeeded, ended)} repaired calls then succeeded` : "no tool result was seen";
  return `${counted(roundTripsSaved, "round trip")} saved; ${ending}`;
}

function recovery({ afterBounce: { recovered, unrecovered, escalations } }: ModelHealth): string {
  const tries = recovered + unrecovered;
  const parts = [
    tries > 0 && `${outOf(recovered, tries)} next tries after a bounce could run`,
    escalations > 0 && `${counted(escalations, "repeated bounce")} escalated`,
  ];
  return parts.filter(Boolean).join("; ");
}

/** What the tables leave out. A fact with nothing to say is absent. */
export function modelFacts(model: ModelHealth, now: number): Fact[] {
  const { extraRequests, probe, teaching } = model;
  const { leaked, parsed, failed } = model.textCalls;
  return knownFacts([
    ["repairs", model.repaired > 0 && savings(model)],
    ["recovery", recovery(model)],
    ["requests", extraRequests > 0 && `${figure(extraRequests)} added by adapters to deliver a bounce`],
    [
      "text calls",
      leaked + parsed + failed > 0 &&
        `${figure(parsed)} parsed, ${figure(failed)} unreadable, ${figure(leaked)} leaked while off`,
    ],
    ["probe", probe && `${probe.calls}, probed ${ago(probe.at, now)}${probe.stale ? ", stale" : ""}`],
    ["rules add", blockSize(model)],
    ["notes added", teaching.notes > 0 && `${sized(teaching.noteChars)} in ${counted(teaching.notes, "note")} so far`],
    ["recorded on", [model.host, model.endpoint].filter(Boolean).join(", through ")],
  ]);
}

/** The figures that open a report. */
export function overallOf(models: readonly ModelHealth[]) {
  return {
    ...totalOf(models),
    roundTripsSaved: sumOf(models, ({ roundTripsSaved }) => roundTripsSaved),
    activeRules: sumOf(models, ({ modes }) => modes.filter(isActive).length),
  };
}
