const string = { type: "string" };

export const read = {
  name: "read_file",
  description: "Read part of a text file.",
  inputSchema: {
    type: "object",
    properties: {
      path: { ...string, description: "The file to read." },
      offset: { type: "integer", minimum: 0, description: "The first line." },
      limit: { type: "integer", minimum: 1, maximum: 2000, description: "How many lines." },
    },
    required: ["path"],
  },
};

export const edit = {
  name: "edit_file",
  description: "Replace pieces of text in a file.",
  inputSchema: {
    type: "object",
    properties: {
      path: { ...string, description: "The file to change." },
      edits: {
        type: "array",
        minItems: 1,
        items: {
          type: "object",
          properties: { oldText: string, newText: string, replaceAll: { type: "boolean" } },
          required: ["oldText", "newText"],
          additionalProperties: false,
        },
      },
      contextLines: { type: "integer", description: "Lines to show around each change." },
    },
    required: ["path", "edits"],
    additionalProperties: false,
  },
};

export const write = {
  name: "write_file",
  description: "Create or overwrite a file.",
  inputSchema: { type: "object", properties: { path: string, content: string }, required: ["path", "content"] },
};

export const tools = [read, edit, write];

export const edits = [
  { oldText: "const retries = 3;", newText: "const retries = options.retries ?? 3;" },
  { oldText: 'log("failed");', newText: 'log("failed after", attempt, "attempts");\n  throw error;', replaceAll: true },
];

const SOURCE_LINE = '  if (queue.length > 0) console.log("pending:", queue[0].name);\n';

/** Flat text, as it would be when read from a socket. */
export const textOf = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString();

export const sourceOf = (bytes: number): string => SOURCE_LINE.repeat(Math.ceil(bytes / SOURCE_LINE.length));

const path = "src/queue/worker.ts";

/** The work budget and the search for a repeated key, which Ajv lacks, weigh most on the shortest call. */
export const validCalls = [
  { label: "read tool", tool: read, text: textOf({ path, offset: 120, limit: 80 }), target: 2.5 },
  { label: "edit tool", tool: edit, text: textOf({ path, edits, contextLines: 3 }), target: 2 },
  { label: "100 KB write", tool: write, text: textOf({ path, content: sourceOf(100_000) }), target: 1.5 },
] as const;

/** A list inside a string, and a quoted number. */
export const faultyEdit = textOf({ path, edits: JSON.stringify(edits), contextLines: "3" });
