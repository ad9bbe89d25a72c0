import { createHash } from "node:crypto";
import { appendFileSync, readFileSync } from "node:fs";
import { parseNatively } from "../repair/syntax/native.js";

const HEADER = '"toolcoach examples journal 1"';

/** Every answer that a model gave. A run is decided by those answers, so running it again resumes it. */
export interface Journal {
  /** The answers that an earlier run left. */
  readonly size: number;
  /** The kept answer to a question, or else that of `ask`, which is then kept. Both must be JSON. */
  answer<Answer>(question: unknown, ask: () => Promise<Answer>): Promise<Answer>;
}

export function openJournal(file: string): Journal {
  const text = new TextDecoder().decode(readFileSync(file, { flag: "a+" }));
  if (text === "") appendFileSync(file, HEADER);
  else if (!text.startsWith(HEADER)) throw new Error(`${file} is not a journal. Name another file with --journal.`);
  // An entry starts its own line, so one that was cut short spoils no other.
  const answers = new Map(text.split("\n").map(parseNatively).filter(Array.isArray) as [string, unknown][]);
  return {
    size: answers.size,
    async answer<Answer>(question: unknown, ask: () => Promise<Answer>) {
      const key = createHash("sha256").update(JSON.stringify(question)).digest("base64url");
      if (answers.has(key)) return answers.get(key) as Answer;
      const answer = await ask();
      appendFileSync(file, `\n${JSON.stringify([key, answer])}`);
      return answer;
    },
  };
}
