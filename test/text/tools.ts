const object = (properties, required = []) => ({ type: "object", properties, required });
const string = { type: "string" };

export const tools = [
  {
    name: "open_note",
    description: "Opens a note.",
    inputSchema: object({ path: string, lines: { type: "integer" } }, ["path"]),
  },
  { name: "save_note", inputSchema: object({ path: string, body: string }, ["path", "body"]) },
  {
    name: "find_notes",
    inputSchema: object(
      {
        text: string,
        tags: { type: "array", items: string },
        exact: { type: "boolean" },
        folder: { type: ["string", "null"] },
      },
      ["text"],
    ),
  },
  { name: "sync", inputSchema: object({}) },
];
