import type { FunctionTool } from "./chat.js";

/** A call that must not run twice, with a fault that repair puts right, and two ways in which it may end. */
export interface NoteCase {
  readonly request: string;
  readonly tool: string;
  readonly faulty: object;
  readonly success: string;
  readonly failure: string;
}

const [text, integer, flag] = [{ type: "string" }, { type: "integer" }, { type: "boolean" }];

const tool = (name: string, description: string, properties: object): FunctionTool => ({
  type: "function",
  function: { name, description, parameters: { type: "object", properties, required: Object.keys(properties) } },
});

export const NOTE_TOOLS = [
  tool("book_table", "Book a table at a restaurant", { restaurant: text, guests: integer }),
  tool("post_message", "Post a message in chat channels", { channels: { type: "array", items: text }, message: text }),
  tool("refund_order", "Refund part of an order", { order_id: text, euros: integer }),
  tool("start_job", "Start a build job", { branch: text, clean: flag }),
  tool("get_weather", "Get today's weather in a city", { city: text }),
];

export const SECOND_STEP = { request: "look up the weather in Tromsø", tool: "get_weather" };

const FAILURES = [
  "Error: the server answered 503.",
  "The connection was reset. Please try again.",
  '{"ok": false, "reason": "rate limit reached, wait a second"}',
  "Request timed out before it was sent.",
  "Temporary outage: nothing was changed.",
];

export const NOTE_CASES: NoteCase[] = ["Alder", "Birch", "Cedar", "Elm", "Hazel"].flatMap((name, index) => {
  const [count, word] = [index + 2, name.toLowerCase()];
  const calls: [request: string, tool: string, faulty: object, success: string][] = [
    [
      `Book a table for ${count} at The ${name}`,
      "book_table",
      { restaurant: `The ${name}`, guests: `${count}` },
      "Booked.",
    ],
    [
      `Post "Back soon" in #${word}`,
      "post_message",
      { channels: `["#${word}"]`, message: "Back soon" },
      '{"ok": true}',
    ],
    [
      `Refund ${count} euros of order ${name}-7`,
      "refund_order",
      { orderId: `${name}-7`, euros: count },
      "Refund R31 made.",
    ],
    [`Start a clean build of the branch ${word}`, "start_job", { branch: word, clean: "true" }, "Job 204 is running."],
  ];
  return calls.map(([request, tool, faulty, success], at) => {
    return { request, tool, faulty, success, failure: FAILURES[(index + at) % FAILURES.length] as string };
  });
});
