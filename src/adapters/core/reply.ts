import type { RequestContext } from "../../conversation/internals.js";
import { type CallPart, isCall, type OtherPart, type Part, textOf } from "../../history/messages.js";
import type { WireNames } from "../../history/names.js";
import type { JudgeOptions } from "../../repair/types.js";
import { createExtractor, extractCalls } from "../../text/index.js";
import type { Attempts } from "./attempts.js";
import { bounceCutOff, passForeign, type Reviewed, reviewCall } from "./review.js";
import type { ModelRequest, ReplyEnding, Verdict } from "./types.js";

/**
 * Reads one answer from the model. Give it the parts in order. Prose comes back as soon as it cannot be a call;
 * calls come back from `end`, and only those that may run.
 */
export class Reply {
  readonly #session: RequestContext;
  readonly #attempts: Attempts;
  readonly #names: WireNames;
  readonly #foreignTools: ReadonlySet<string>;
  readonly #options: JudgeOptions;
  readonly #watchesLeaks: boolean;
  readonly #extractor: ReturnType<typeof createExtractor> | undefined;
  readonly #parts: Part[] = [];
  #prose = "";

  constructor(
    session: RequestContext,
    attempts: Attempts,
    names: WireNames,
    { proseOnly, roundsNumbers, foreignTools }: ModelRequest,
  ) {
    const { textCalls, toolset } = session;
    this.#session = session;
    this.#attempts = attempts;
    this.#names = names;
    this.#foreignTools = foreignTools;
    this.#options = { ...session.judgeOptions, wire: !roundsNumbers };
    this.#watchesLeaks = !proseOnly && textCalls.mode === "off";
    if (!proseOnly && textCalls.mode !== "off") {
      this.#extractor = createExtractor(toolset, textCalls.mode === "protocol" ? { variant: textCalls.variant } : {});
    }
  }

  /** Returns the prose to show now, which is `delta` itself unless some is held back or released. */
  text(delta: string): string {
    const prose = this.#extractor ? this.#extractor.push(delta) : delta;
    this.#prose += prose;
    return this.#attempts.show(prose);
  }

  /** Ends a block of text. Needed only to give its `source`, in the form that a request takes, for replay. */
  endText(source?: unknown): void {
    if (this.#prose !== "") this.#parts.push({ type: "text", text: this.#prose, source });
    this.#prose = "";
  }

  /** A whole call, or a part such as thinking. Its `source` must be plain JSON, in the form that a request takes. */
  add(part: CallPart | OtherPart): void {
    this.endText();
    this.#parts.push(isCall(part) && this.#foreignTools.has(part.name) ? { ...part, foreign: true } : part);
  }

  async end(ending: ReplyEnding): Promise<Verdict> {
    const session = this.#session;
    const finishReason = ending.cutOff ? "length" : undefined;
    const extraction = this.#extractor?.end(finishReason);
    this.#prose += extraction?.prose ?? "";
    this.endText();

    const native = this.#parts.filter(isCall);
    // A server that holds the reply knows its calls by their own ids.
    if (ending.handle === undefined) await this.#attempts.avoidTaken(native.map(({ id }) => id));
    const parts: (Part | Reviewed)[] = this.#parts.map((part) => {
      if (!isCall(part)) return part;
      if (part.foreign) {
        const wasCut = ending.cutOff && part === this.#parts.at(-1) && !part.delivered;
        return wasCut ? bounceCutOff(session, part, this.#options) : passForeign(part);
      }
      const name = this.#names.back(part.name);
      // A token limit can only have cut the last call short.
      const call = { name, arguments: part.arguments, finishReason: part === native.at(-1) ? finishReason : undefined };
      return reviewCall(session, this.#attempts.claimId(part.id), call, part, this.#options);
    });

    const options = { ...this.#options, writtenAsText: session.textCalls.mode !== "protocol" };
    const calledNatively = new Set(native.map((part) => this.#names.back(part.name)));
    for (const call of extraction?.calls ?? []) {
      const name = this.#names.back(call.name);
      // A server that parses an envelope and also leaves it in the text must not make the call run twice.
      if (calledNatively.has(name) || calledNatively.has(session.toolset.find(name)?.name ?? name)) continue;
      parts.push(reviewCall(session, this.#attempts.claimId(""), { ...call, name }, undefined, options));
    }

    if (extraction?.calls.length)
      session.cache.add("total", [], extraction.unreadable > 0 ? { textParseFailure: 1 } : { textParsed: 1 });
    if (this.#watchesLeaks && native.length === 0) {
      if (extractCalls(session.toolset, textOf(this.#parts), finishReason).calls.length > 0)
        session.cache.add("total", [], { textLeak: 1 });
    }
    const verdict = await this.#attempts.conclude(parts, extraction?.prose ?? "", ending);
    return extraction?.calls.length ? { ...verdict, changed: true } : verdict;
  }
}
