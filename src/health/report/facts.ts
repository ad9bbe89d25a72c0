import { tokensIn } from "../../teaching/index.js";
import { sumOf, totalOf } from "../counts.js";
import { causeInWords } from "../fault-words.js";
import type { Endings, ModelHealth, RetryHealth } from "../types.js";
import { counted, figure, outOf, percent } from "../words.js";
import { type Fact, isActive, knownFacts } from "./rules.js";
import { ago } from "./time.js";

const inTokens = (characters: number) => `about ${counted(tokensIn(characters), "token")}`;

export const successRate = ({ succeeded, failed }: Endings): string => percent(succeeded, succeeded + failed);

function teachingCost({ teaching: { ruledConversations, ruleChars, notes, noteChars } }: ModelHealth): string {
  const parts = [
    ruledConversations > 0 &&
      `${inTokens(ruleChars / ruledConversations)} of lessons a request, in ${counted(ruledConversations, "conversation")}`,
    notes > 0 && `${inTokens(noteChars)} in ${counted(notes, "note")}`,
  ];
  return parts.filter(Boolean).join("; ");
}

function savings({ roundTripsSaved, tokensPerRequest, afterRepair: { succeeded, failed } }: ModelHealth): string {
  const ended = succeeded + failed;
  const ending = ended > 0 ? `${outOf(succeeded, ended)} repaired calls then succeeded` : "no tool result was seen";
  const tokens = tokensPerRequest === null ? "" : ` (about ${counted(roundTripsSaved * tokensPerRequest, "token")})`;
  return `${counted(roundTripsSaved, "round trip")}${tokens}; ${ending}`;
}

function retryCost({ extraRequests, extraTokens: { input, output } }: ModelHealth): string {
  const tokens = input + output > 0 ? `, ${figure(input)} input and ${figure(output)} output tokens` : "";
  return counted(extraRequests, "extra request") + tokens;
}

function wayInWords({ way, tried, recovered, refused }: RetryHealth): string {
  const results = [tried > 0 && outOf(recovered, tried), refused > 0 && "refused by the server"];
  return `${causeInWords(way)} ${results.filter(Boolean).join(", then ")}`;
}

function probeInWords({ probe }: ModelHealth, now: number): string | undefined {
  if (!probe) return undefined;
  const when = `${ago(probe.at, now)}${probe.stale ? ", stale" : ""}`;
  if (!probe.learnt) return `${probe.calls}, probed ${when}`;
  return `calls written as text run at once, learnt ${when}; toolcoach probe --reset undoes it`;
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
  const { extraRequests, retries } = model;
  const { leaked, parsed, failed } = model.textCalls;
  return knownFacts([
    ["repair saved", model.repaired > 0 && savings(model)],
    ["recovery", recovery(model)],
    ["retry cost", extraRequests > 0 && retryCost(model)],
    ["recovered", retries.map(wayInWords).join("; ")],
    [
      "text calls",
      leaked + parsed + failed > 0 &&
        `${figure(parsed)} parsed, ${figure(failed)} unreadable, ${figure(leaked)} leaked while off`,
    ],
    ["probe", probeInWords(model, now)],
    ["teaching cost", teachingCost(model)],
    ["recorded on", [model.host, model.endpoint].filter(Boolean).join(", through ")],
  ]);
}

/** The figures that open a report. */
export function overallOf(models: readonly ModelHealth[]) {
  return {
    ...totalOf(models),
    roundTripsSaved: sumOf(models, ({ roundTripsSaved }) => roundTripsSaved),
    activeLessons: sumOf(models, ({ lessons }) => lessons.filter(isActive).length),
  };
}
