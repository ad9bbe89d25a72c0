import type { ShowProse } from "../wire/api.js";
import { isStopped } from "../wire/finish.js";
import type { Reply } from "../wire/neutral.js";
import { textOf } from "../wire/parts.js";
import { type JudgedCall, type JudgedReply, type JudgingContext, judgeReply } from "./judge.js";
import { Prose } from "./prose.js";
import type { Retry } from "./retry.js";
import type { Answer } from "./types.js";

/** One answer of the model, judged. */
export interface Attempt<Result = unknown> {
  readonly answer: Answer<Result>;
  /** One, unless the request asked for several. */
  readonly replies: readonly JudgedReply[];
  /** How it was asked for. Absent for the first. */
  readonly retry: Retry | undefined;
}

export const callsOf = ({ replies }: Attempt): JudgedCall[] => replies.flatMap(({ calls }) => calls);
export const lostTurnIn = ({ replies }: Attempt) => replies[0]?.lost;

const NO_REPLY: Reply = { parts: [], finish: "unstated" };

/** Reads one answer: the text as it streams, and then the whole. */
export class AnswerReader {
  readonly #prose: Prose[] = [];

  constructor(
    private readonly context: JudgingContext,
    /** Absent when no prose may stream, because the host may yet be given an earlier attempt. */
    private readonly emit: ((prose: string) => string) | undefined,
  ) {}

  readonly show: ShowProse = (delta, reply = 0) => {
    const prose = this.#proseOf(reply);
    if (this.emit) return this.emit(prose.push(delta));
    prose.hold(delta);
    return "";
  };

  judge(answer: Answer): JudgedReply[] {
    const { failure, streamed, usage } = answer;
    const { maxTokens } = this.context.conversation.request;
    const replies = failure && answer.replies.length === 0 ? [NO_REPLY] : answer.replies;
    const usedAllTokens = Boolean(maxTokens) && usage.outputTokens === maxTokens;
    return replies.map((reply, index) => {
      const prose = this.#proseOf(index);
      if (!streamed) prose.hold(textOf(reply.parts));
      const text = prose.end(isStopped(reply.finish) || usedAllTokens ? "length" : undefined);
      return judgeReply(this.context, { reply, text, failure, usedAllTokens });
    });
  }

  #proseOf(reply: number): Prose {
    this.#prose[reply] ??= new Prose(this.context.conversation);
    return this.#prose[reply];
  }
}
