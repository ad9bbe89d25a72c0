import type { RequestContext } from "../../conversation/request-context.js";
import type { Judgement, Tool } from "../../repair/types.js";
import type { Caller } from "./meta.js";
import type { Sessions } from "./sessions.js";

/** A tool's description is all that an MCP server puts before the model. */
const PLACES = { turns: false, systemPrompt: false };

/** The lessons that the user configured. With no control group to try them against, learnt ones are not shown here. */
export class ConfiguredLessons {
  /** The pages of the client's latest listing that got a lesson. */
  #shown: RequestContext[] = [];

  constructor(
    private readonly sessions: Sessions,
    private readonly warn: (message: string) => void,
  ) {}

  /** What to add to the descriptions on one page of tools, by name. */
  async forPage(tools: Tool[], caller: Caller, isFirst: boolean): Promise<ReadonlyMap<string, string>> {
    if (isFirst) this.#shown = [];
    // A listing that gets no lesson begins no conversation.
    const { system, descriptions } = (await this.sessions.open(tools, caller, { preview: true })).lessons(PLACES);
    if (system !== "") this.warn("The MCP proxy has no system prompt, so it shows only sentences that name a tool.");
    if (descriptions.size === 0) return descriptions;
    const session = await this.sessions.open(tools, caller);
    this.#shown.push(session);
    return session.lessons(PLACES).descriptions;
  }

  /** Bounces, once, a call that holds a value of an example that was shown. */
  refuseCopy(judgement: Judgement, sentArguments: string): Judgement {
    return this.#shown.reduce((judged, session) => session.refuseCopy(judged, sentArguments), judgement);
  }
}
