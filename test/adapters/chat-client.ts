import { wrapFetch } from "toolcoach/fetch";
import { CHAT_TOOLS, PROMPT, SYSTEM, testCoach } from "./fixtures.js";

export const OPENING = [
  { role: "system", content: SYSTEM },
  { role: "user", content: PROMPT },
];

/** The options of an OpenAI client that reaches a scripted server through the wrapper. */
export const connection = (server, options?) => ({
  baseURL: server.url,
  apiKey: "test",
  maxRetries: 0,
  fetch: wrapFetch(testCoach(options)),
});

/** Posts to a scripted server through the wrapper. */
export function poster(coach, server, options = {}) {
  const fetch = wrapFetch(coach, options);
  return (path, body, headers = {}) =>
    fetch(server.url + path, { method: "POST", headers, body: typeof body === "string" ? body : JSON.stringify(body) });
}

/** A Chat Completions conversation that a test steps through. Each call is answered with `output`. */
export function chat(coach, server, { messages = [...OPENING], headers = {}, tools = CHAT_TOOLS, ...options } = {}) {
  const post = poster(coach, server, options);
  return {
    messages,
    async step(output = "ran") {
      const answer = await (await post("/chat/completions", { model: "m", tools, messages }, headers)).json();
      const { message } = answer.choices[0];
      const results = message.tool_calls?.map(({ id }) => ({ role: "tool", tool_call_id: id, content: output }));
      messages.push(message, ...(results ?? [{ role: "user", content: "Go on." }]));
      return answer;
    },
  };
}

export function payloadsOf(stream: string) {
  return [...stream.matchAll(/(?:^|\n)data: (\{[^\n]*)/g)].map(([, data]) => JSON.parse(data));
}
