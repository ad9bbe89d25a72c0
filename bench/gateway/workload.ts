const text = { type: "string" };

/** Twelve tools of the size that coding agents have. */
const TOOLS = [
  "read",
  "write",
  "edit",
  "list",
  "search",
  "move",
  "copy",
  "remove",
  "stat",
  "diff",
  "lint",
  "format",
].map((verb) => ({
  type: "function",
  function: {
    name: `${verb}_files`,
    description: `Use this to ${verb} files in the workspace. Paths are relative to its root, and may not leave it.`,
    parameters: {
      type: "object",
      properties: {
        paths: { type: "array", items: text, description: "The files to act on." },
        limit: { type: "integer", description: "The most lines to return." },
        encoding: { ...text, enum: ["utf8", "latin1"] },
      },
      required: ["paths"],
      additionalProperties: false,
    },
  },
}));

export const VALID_ARGUMENTS = JSON.stringify({ paths: ["src/main.ts", "src/options.ts"], limit: 200 });
export const MALFORMED_ARGUMENTS = JSON.stringify({ paths: '["src/main.ts", "src/options.ts"]', limit: 200 });
export const PROSE = "I will read the two files that set up the command, and then decide where the new option belongs.";

const HEAD = JSON.stringify({ model: "bench", stream: true, tools: TOOLS }).slice(0, -1);
const SYSTEM = "You are a careful coding agent. Read before you edit, and keep changes small. ".repeat(25);
const OUTPUT = 'export const greeting = "hello"; // one line of a source file\n'.repeat(10);
const FIRST_LENGTH = 90;
const LAST_LENGTH = 110;

const toolTurn = (id: string) => [
  {
    role: "assistant",
    content: PROSE,
    tool_calls: [{ id, type: "function", function: { name: "read_files", arguments: VALID_ARGUMENTS } }],
  },
  { role: "tool", tool_call_id: id, content: OUTPUT },
];
const proseTurn = [
  { role: "assistant", content: PROSE },
  { role: "user", content: "Good. Go on with the next step." },
];
const listed = (messages: readonly object[]) => JSON.stringify(messages).slice(1, -1);

/** Begins at 90 messages that the gateway has never seen, grows by its replies, and is replaced after 110. */
export class Conversation {
  #messages = "";
  #length = Number.POSITIVE_INFINITY;

  request(): string {
    if (this.#length > LAST_LENGTH) this.#begin();
    return `${HEAD},"messages":[${this.#messages}]}`;
  }

  answer(callId: string): void {
    this.#messages += `,${listed(toolTurn(callId))}`;
    this.#length += 2;
  }

  #begin(): void {
    const task = crypto.randomUUID().slice(0, 8);
    const turns = Array.from({ length: FIRST_LENGTH / 2 - 1 }, (_, turn) =>
      turn % 5 === 4 ? proseTurn : toolTurn(`call_${task}x${turn}`),
    );
    this.#messages = listed([
      { role: "system", content: SYSTEM },
      { role: "user", content: `Work on task ${task}.` },
      ...turns.flat(),
    ]);
    this.#length = FIRST_LENGTH;
  }
}
