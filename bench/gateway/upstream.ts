import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { finished } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { MALFORMED_ARGUMENTS, PROSE, VALID_ARGUMENTS } from "./workload.js";

const MALFORMED_EVERY = 10;
const CALL_ID = "CALL_ID";

function replyEvents(callArguments: string): string[] {
  const event = (delta: object, finish_reason: string | null = null) => {
    const choices = [{ index: 0, delta, finish_reason }];
    return `data: ${JSON.stringify({ id: "chatcmpl-bench", object: "chat.completion.chunk", created: 1, model: "bench", choices })}\n\n`;
  };
  return [
    event({ role: "assistant", content: "" }),
    ...PROSE.split(/(?= )/).map((content) => event({ content })),
    event({
      tool_calls: [{ index: 0, id: CALL_ID, type: "function", function: { name: "read_files", arguments: "" } }],
    }),
    ...(callArguments.match(/.{1,6}/g) ?? []).map((piece) =>
      event({ tool_calls: [{ index: 0, function: { arguments: piece } }] }),
    ),
    event({}, "tool_calls"),
    "data: [DONE]\n\n",
  ];
}

const valid = replyEvents(VALID_ARGUMENTS);
const malformed = replyEvents(MALFORMED_ARGUMENTS);
let served = 0;

// Sends its reply an event at a time, `?gap=` milliseconds apart, or with a gap of 0 in one write.
const server = createServer(async (request, response) => {
  await finished(request.resume());
  const id = `call_${++served}reply`;
  const events = (served % MALFORMED_EVERY === 0 ? malformed : valid).map((event) => event.replace(CALL_ID, id));
  response.writeHead(200, { "content-type": "text/event-stream" });
  const gap = Number(request.url?.split("?gap=")[1]);
  for (const piece of gap === 0 ? [events.join("")] : events) {
    response.write(piece);
    if (gap > 0) await setTimeout(gap);
  }
  response.end();
});
server.keepAliveTimeout = 600_000;
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`));
