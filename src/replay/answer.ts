import { argumentsText } from "../repair/syntax/exact-json.js";
import type { Judgement } from "../repair/types.js";
import type { Entry } from "./entry.js";
import type { Judged } from "./judge.js";

/** Adds a member that is already JSON text, so that its numbers keep their digits. */
function withMember(fields: object, key: string, json: string): string {
  const head = JSON.stringify(fields).slice(0, -1);
  return `${head}${head === "{" ? "" : ","}"${key}":${json}}`;
}

function resultText(id: unknown, judgement: Judgement): string {
  const { result } = judgement;
  if (result.outcome === "bounced") return JSON.stringify({ id, ...result });
  const { outcome, name, repairs } = result;
  return withMember({ id, outcome, name, repairs }, "arguments", argumentsText(judgement));
}

/** The line that `--json` writes for one entry. */
export function answerTo(id: unknown, entry: Entry, judged: readonly Judged[]): string {
  if (entry.kind === "event") {
    const outcome = entry.event && (entry.event.type === "repair" ? "repaired" : "bounced");
    return JSON.stringify({ id, event: true, outcome, fingerprint: entry.event?.fingerprint });
  }
  if (entry.kind === "call") return judged.map(({ judgement }) => resultText(id, judgement)).join("");
  if (entry.kind === "request") {
    return withMember({ id }, "results", `[${judged.map((one) => resultText(one.id, one.judgement))}]`);
  }
  const calls = judged
    .filter(({ judgement }) => judgement.result.outcome !== "bounced")
    .map(({ judgement }) => withMember({ name: judgement.result.name }, "arguments", argumentsText(judgement)));
  return withMember({ id }, "calls", `[${calls}]`);
}
