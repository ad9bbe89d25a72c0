import { recogniseAgent } from "../../agents/index.js";
import { digest } from "../../counters/profile-key.js";
import type { HostRequest } from "../../exchange/index.js";
import type { ModelRequest } from "../../wire/neutral.js";
import { textOf } from "../../wire/parts.js";

export const CONVERSATION_HEADER = "x-toolcoach-conversation";

const CREDENTIAL_HEADER = /authorization|api-?key|token$/;

/** The request, with what its URL and headers say of who sent it. */
export function withCaller(request: ModelRequest, url: URL, headers: Headers): HostRequest {
  const [first] = request.messages;
  const agent = recogniseAgent(headers, first?.role === "system" ? textOf(first.parts) : "");
  // Some servers take their key in the query.
  const credentials = [url.search, ...[...headers].filter(([name]) => CREDENTIAL_HEADER.test(name))];
  return {
    ...request,
    model: request.model || "unknown",
    endpoint: url.origin,
    conversationId:
      headers.get(CONVERSATION_HEADER) ||
      (agent?.conversationHeader && headers.get(agent.conversationHeader)) ||
      undefined,
    caller: digest(JSON.stringify(credentials)),
    agent,
  };
}
