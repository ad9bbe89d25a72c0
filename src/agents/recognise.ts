import { AGENTS } from "./table.js";
import type { Traffic } from "./types.js";

/** An agent that checks its own tool calls, and goes on after one that it rejects. */
export interface KnownAgent {
  readonly name: string;
  /** The header of this request that names its conversation. Requests for a title or a summary share its value. */
  readonly conversationHeader?: string;
  /** Matches the whole text of a result that says that the call failed or was rejected. */
  readonly failure: RegExp;
}

function fits(traffic: Traffic, headers: Headers, systemPrompt: string): boolean {
  return (
    Object.entries(traffic.headers).every(([name, pattern]) => pattern.test(headers.get(name) ?? "")) &&
    (traffic.systemPrompt?.test(systemPrompt) ?? true)
  );
}

export function recogniseAgent(headers: Headers, systemPrompt: string): KnownAgent | undefined {
  for (const { name, traffic } of AGENTS) {
    if (!traffic || !fits(traffic, headers, systemPrompt)) continue;
    return {
      name,
      conversationHeader: traffic.conversationHeaders?.find((header) => headers.has(header)),
      failure: new RegExp(traffic.failures.map(({ source }) => source).join("|")),
    };
  }
  return undefined;
}
