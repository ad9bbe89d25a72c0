import { neutralise } from "../../prompts/neutralise.js";
import type { CoachInternals } from "../conversation/internals.js";
import { messageOf } from "../runtime.js";
import type { Message, Outgoing } from "../wire/neutral.js";
import { AnswerReader, type Attempt, callsOf, hasSignature } from "./attempt.js";
import { Conversation } from "./conversation.js";
import { counted, countOthers } from "./count.js";
import { bestOf, deliveryOf, explanationOf, goesToHost, heldProseOf, outranksAnswer } from "./deliver.js";
import { isBounced, type JudgedReply } from "./judge.js";
import { DEFAULT_RETRIES, type ExchangeOptions } from "./options.js";
import { Prompt } from "./prompt.js";
import { ShownProse } from "./prose.js";
import { type Retry, retryAfter, turnsAfter } from "./retry.js";
import { send } from "./send.js";
import type { Ask, HostRequest } from "./types.js";

/** One request from the host, and the one or more requests to the model that answer it. */
export class Exchange<Result> {
  readonly attempts: Attempt<Result>[] = [];
  /** The host gets a call that cannot run, for its own validator to judge. */
  readonly handsOver: boolean;
  readonly #shown = new ShownProse();

  private constructor(
    private readonly coach: CoachInternals,
    private readonly conversation: Conversation,
    private readonly prompt: Prompt,
    private readonly options: ExchangeOptions,
  ) {
    this.handsOver = (options.whenRetriesEnd ?? (conversation.request.agent ? "host" : "explain")) === "host";
  }

  /** Finds the conversation and adds its teaching. Undefined means that the request passes through untouched. */
  static async open<Result>(
    coach: CoachInternals,
    request: HostRequest,
    options: ExchangeOptions,
    preview = false,
  ): Promise<Exchange<Result> | undefined> {
    if (!coach.enabled || request.tools.length === 0) return undefined;
    try {
      const conversation = await Conversation.open(coach, request, preview);
      return new Exchange(coach, conversation, await Prompt.of(conversation), options);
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
    const { conversation, prompt, attempts, handsOver } = this;
    const failedTurns: Message[] = [];
    const askedAbout = new Set<string>();
    let variant = prompt.best;
    let retry: Retry | undefined;
    do {
      const emit = outranksAnswer(attempts, handsOver)
        ? undefined
        : (prose: string) => this.#shown.add(prose, attempts.length);
      const reader = new AnswerReader(
        { conversation, names: prompt.names, askedAbout, isRetry: retry !== undefined },
        emit,
      );
      const sent = await send({ ...variant, forced: retry?.forced }, (each) =>
        ask(prompt.outgoing(each, failedTurns), reader.show),
      );
      const { answer, refused } = sent;
      variant = sent.variant;
      const asked = retry?.forced && !variant.forced ? ({ way: "bounce" } as const) : retry;
      const judged = { answer, replies: reader.judge(answer), retry: asked };

      const now = this.coach.now();
      retry = this.#mayRetry(judged) ? retryAfter(conversation, judged, now) : undefined;
      const silent = retry !== undefined || conversation.isSigned || (hasSignature(judged) && !prompt.teaches);
      const attempt = counted(conversation, judged, { silent, handsOver: handsOver && !retry, refused, now });
      attempts.push(attempt);

      const [reply] = attempt.replies;
      if (retry && reply) failedTurns.push(...turnsAfter(reply, retry));
      for (const { name } of retry?.way === "call-as-text" && reply ? reply.text.calls : []) askedAbout.add(name);
    } while (retry);
    return this.#deliver(bestOf(attempts, handsOver));
  }

  /** An agent that checks its own calls is the better judge: it has tools and leniencies that its request does not show. */
  #mayRetry(attempt: Attempt): boolean {
    const calls = callsOf(attempt);
    const isAgents =
      this.conversation.request.agent &&
      calls.some(isBounced) &&
      calls.every((call) => goesToHost(call, this.handsOver));
    return !isAgents && this.attempts.length < (this.options.retries ?? DEFAULT_RETRIES);
  }

  async #deliver(attempt: Attempt<Result>): Promise<Result> {
    const { conversation, attempts, handsOver } = this;
    const { answer, replies } = attempt;
    const others = countOthers(
      conversation.context.cache,
      attempts.filter((each) => each !== attempt),
    );
    if (answer.failure && !callsOf(attempt).some((call) => goesToHost(call, handsOver)))
      return answer.deliver(undefined, others);

    const deliveries = [];
    for (const judged of replies) {
      const { added, whole } = this.#textOf(attempt, judged);
      const calls = await conversation.begin(
        judged.calls.filter((call) => goesToHost(call, handsOver)),
        whole,
      );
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
    const explanation = shown.add(explanationOf(judged, this.handsOver));
    return { added: (attempt.answer.streamed ? held : "") + explanation, whole: shown.text };
  }
}
