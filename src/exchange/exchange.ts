import { neutralise } from "../../prompts/neutralise.js";
import type { CoachInternals } from "../conversation/internals.js";
import { messageOf } from "../runtime.js";
import type { Message, Outgoing } from "../wire/neutral.js";
import { AnswerReader, type Attempt, callsOf } from "./attempt.js";
import { Conversation } from "./conversation.js";
import { countAttempt, countOthers } from "./count.js";
import { bestOf, deliveryOf, explanationOf, goesToHost, heldProseOf, outranksAnswer } from "./deliver.js";
import { isBounced, type JudgedCall, type JudgedReply } from "./judge.js";
import { DEFAULT_RETRIES, type ExchangeOptions } from "./options.js";
import { Prompt, type Variant } from "./prompt.js";
import { ShownProse } from "./prose.js";
import { type Retry, retryAfter, turnsAfter } from "./retry.js";
import { send } from "./send.js";
import { mayBeSigned } from "./signatures.js";
import type { Ask, HostRequest } from "./types.js";

/** One request from the host, and the one or more requests to the model that answer it. */
export class Exchange<Result> {
  readonly attempts: Attempt<Result>[] = [];
  /** The host gets a call that cannot run, for its own validator to judge. */
  readonly #handsOver: boolean;
  readonly #shown = new ShownProse();
  /** The failed attempts and our answers to them, which only this turn's further requests hold. */
  readonly #failedTurns: Message[] = [];
  /** The tools that the model was asked about, after it had called them in text. */
  readonly #askedAbout = new Set<string>();
  /** The request in the fullest form that the server has not refused. */
  #variant: Variant;

  private constructor(
    private readonly conversation: Conversation,
    private readonly prompt: Prompt,
    private readonly options: ExchangeOptions,
  ) {
    this.#handsOver = (options.whenRetriesEnd ?? (conversation.request.agent ? "host" : "explain")) === "host";
    this.#variant = prompt.best;
  }

  /** Finds the conversation and adds its teaching. Undefined means that the request passes through untouched. */
  static async open<Result>(
    coach: CoachInternals,
    request: HostRequest,
    options: ExchangeOptions,
    preview = false,
  ): Promise<Exchange<Result> | undefined> {
    if (!coach.enabled || request.tools.length + request.uncheckedTools.size === 0) return undefined;
    try {
      const conversation = await Conversation.open(coach, request, preview);
      return new Exchange(conversation, await Prompt.of(conversation), options);
    } catch (error) {
      coach.warn(`A request was passed on unchanged: ${neutralise(messageOf(error), 200)}`);
      return undefined;
    }
  }

  /** What `run` sends first. */
  preview(): Outgoing {
    return this.prompt.outgoing(this.prompt.best);
  }

  /** Asks, judges and asks again until an attempt is good or the retries end, and then delivers the best one. */
  async run(ask: Ask<Result>): Promise<Result> {
    let retry: Retry | undefined;
    do {
      const judged = await this.#askAndJudge(ask, retry);
      retry = this.#retryAfter(judged);
      const attempt = this.#count(judged, retry === undefined);
      this.attempts.push(attempt);
      if (retry) this.#answerPrivately(attempt, retry);
    } while (retry);
    return this.#deliver(bestOf(this.attempts, this.#handsOver));
  }

  async #askAndJudge(ask: Ask<Result>, retry: Retry | undefined): Promise<Attempt<Result>> {
    const { conversation, prompt, attempts } = this;
    const emit = outranksAnswer(attempts, this.#handsOver)
      ? undefined
      : (prose: string) => this.#shown.add(prose, attempts.length);
    const context = { conversation, names: prompt.names, askedAbout: this.#askedAbout, isRetry: retry !== undefined };
    const reader = new AnswerReader(context, emit);
    const { answer, variant } = await send(conversation, { ...this.#variant, forced: retry?.forced }, (each) =>
      ask(prompt.outgoing(each, this.#failedTurns), reader.show),
    );
    this.#variant = variant;
    const wasNotForced = retry?.forced && !variant.forced;
    return { answer, replies: reader.judge(answer), retry: wasNotForced ? { way: "bounce" } : retry };
  }

  #retryAfter(attempt: Attempt): Retry | undefined {
    const { conversation, attempts, options } = this;
    if (attempts.length >= (options.retries ?? DEFAULT_RETRIES)) return undefined;
    // An agent that checks its own calls is the better judge: it has tools and leniencies that its request does not show.
    const calls = callsOf(attempt);
    const getsAll = calls.some(isBounced) && calls.every((call) => goesToHost(call, this.#handsOver));
    return conversation.request.agent && getsAll ? undefined : retryAfter(conversation, attempt);
  }

  #count(attempt: Attempt<Result>, isLast: boolean): Attempt<Result> {
    const takesNotes = this.prompt.teaches || !mayBeSigned(this.conversation, attempt);
    return countAttempt(this.conversation, attempt, {
      silent: !(isLast && takesNotes),
      handed: isLast && this.#handsOver,
    });
  }

  /** Tells the model, and not the host, what was wrong with an attempt. */
  #answerPrivately({ replies: [reply] }: Attempt, retry: Retry): void {
    if (!reply) return;
    this.#failedTurns.push(...turnsAfter(reply, retry));
    if (retry.way === "call-as-text") for (const { name } of reply.text.calls) this.#askedAbout.add(name);
  }

  async #deliver(attempt: Attempt<Result>): Promise<Result> {
    const { conversation, attempts } = this;
    const goes = (call: JudgedCall) => goesToHost(call, this.#handsOver);
    const { answer, replies } = attempt;
    const others = countOthers(
      conversation.context.cache,
      attempts.filter((each) => each !== attempt),
    );
    if (answer.failure && !callsOf(attempt).some(goes)) return answer.deliver(undefined, others);

    const deliveries = [];
    for (const judged of replies) {
      const { added, whole } = this.#textOf(attempt, judged);
      const calls = await conversation.begin(judged.calls.filter(goes), whole);
      const delivery = deliveryOf(judged, calls, added);
      await conversation.remember(judged.reply, calls, delivery, this.prompt.teaches);
      deliveries.push(delivery);
    }
    return answer.deliver(deliveries, others);
  }

  /** The text that the host is still to be given, and all the text that it will then have. */
  #textOf(attempt: Attempt<Result>, judged: JudgedReply): { added: string; whole: string } {
    const shown = attempt.answer.streamed ? this.#shown : new ShownProse();
    const held = shown.add(heldProseOf(judged), this.attempts.indexOf(attempt));
    const explanation = shown.add(explanationOf(judged, this.#handsOver));
    return { added: (attempt.answer.streamed ? held : "") + explanation, whole: shown.text };
  }
}
