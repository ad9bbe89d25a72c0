import type { ProfileCache } from "../counters/profile-cache.js";
import type { Judgement, JudgeOptions, Tool, ToolCall, Toolset } from "../repair/types.js";
import { guidanceOn, type Places, type Teaching, type ToolOutcome } from "../teaching/index.js";
import type { Context } from "./context.js";
import type { Conversations, Opened, RequestOptions } from "./conversations.js";
import type { TextSetting } from "./frozen.js";
import type { ConversationState, Counted, CountOptions } from "./state.js";

/** A call that was repaired, bounced, or held an undeclared key. Unlike an event, it has the model's values. */
export interface FaultyCall {
  readonly model: string;
  /** A hash, as in events. */
  readonly conversation: string;
  /** The tool that it names or, if it names none exactly, all that were offered. */
  readonly tools: readonly Tool[];
  readonly call: ToolCall;
}

/** One request of a conversation, as an adapter sees it. */
export class RequestContext {
  readonly state: ConversationState;
  readonly toolset: Toolset;
  readonly cache: ProfileCache;
  readonly textCalls: TextSetting;
  /** The kill switches for repair and for notes. */
  readonly judgeOptions: JudgeOptions;
  readonly notes: boolean;

  constructor(
    private readonly context: Context,
    private readonly conversations: Conversations,
    private readonly opened: Opened,
    private readonly options: RequestOptions,
    private readonly onFaultyCall: ((faulty: FaultyCall) => void) | undefined,
  ) {
    this.state = opened.state;
    this.toolset = opened.toolset;
    this.cache = this.state.cache;
    // Only a function can be called in text.
    this.textCalls = this.toolset.tools.length > 0 ? this.state.frozen.textCalls : { mode: "off" };
    this.judgeOptions = { repair: context.settings.repair };
    this.notes = context.settings.notes;
  }

  /** What to add to this request: the same on every turn. Asking puts the conversation in its trials. */
  lessons(places: Places): Teaching {
    return this.state.shown.give(this.opened.lessons, places, this.options.preview);
  }

  /** Bounces a call that holds a shown example's value. `seen` is all that was said to the model, if that is known. */
  refuseCopy(judgement: Judgement, sentArguments: unknown, seen?: readonly string[]): Judgement {
    return this.state.shown.refuseCopy(this.opened.lessons, judgement, sentArguments, seen);
  }

  /** Gives a conversation that was opened without an id the id by which it will be resumed. */
  bindId(id: string): void {
    this.conversations.bind(this.state, id, this.options.caller);
  }

  /** Whether another conversation of this caller already has the id. */
  isIdTaken(id: string): Promise<boolean> {
    return this.conversations.has(this.cache.key, id, this.options.caller);
  }

  /** Counts one fresh call from the model. A bounce's message escalates when it repeats. */
  countCall(judgement: Judgement, options: CountOptions = {}): Counted {
    const { toolset, state, onFaultyCall } = this;
    const { sent: call } = options;
    if (onFaultyCall && call && (judgement.result.outcome !== "clean" || judgement.undeclaredKeys.length > 0)) {
      const named = toolset.tools.filter(({ name }) => name === call.name);
      this.context.safely(() =>
        onFaultyCall({ ...state.source, tools: named.length > 0 ? named : toolset.tools, call }),
      );
    }
    return state.count(toolset, judgement, options);
  }

  /** The guidance line for a result in a history, uncounted. `previous` is `failureOf` the call before it. */
  guidance(outcome: ToolOutcome, previous: string | undefined): string {
    return this.notes ? guidanceOn(outcome, previous, this.context.settings.failures) : "";
  }
}
