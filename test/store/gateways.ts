import { startCommand } from "./processes.js";

/** `toolcoach serve` as a process of its own, and a way to talk Chat Completions through it. */
export async function startGateway(upstream, store, tools, env = {}, flags = []) {
  const { child, ended, prints } = startCommand(
    ["serve", "--upstream", upstream, "--port", "0", "--store", store, ...flags],
    env,
  );
  const [url] = await prints(/http:\/\/127\.0\.0\.1:\d+\/v1/);
  const functions = tools.map(({ name, inputSchema }) => ({
    type: "function",
    function: { name, parameters: inputSchema },
  }));
  return {
    async complete(messages, { headers = {}, query = "" } = {}) {
      const response = await fetch(`${url}/chat/completions${query}`, {
        method: "POST",
        headers: { "content-type": "application/json", ...headers },
        body: JSON.stringify({ model: "small", messages, tools: functions }),
      });
      return (await response.json()).choices[0].message;
    },
    stop() {
      child.kill("SIGTERM");
      return ended;
    },
  };
}

export const opening = (request) => [
  { role: "system", content: "Base." },
  { role: "user", content: request },
];

/** A reply and the results of its calls. */
export const answered = (reply, content = "ok") => [
  reply,
  ...(reply.tool_calls ?? []).map(({ id }) => ({ role: "tool", tool_call_id: id, content })),
];
