// What a lesson is about: a tool, or a mode, which is a fault with no tool. A mode's name never holds a colon.

const TOOL = "tool:";

export const subjectOfTool = (tool: string): string => TOOL + tool;

/** Undefined for a mode. */
export const toolOf = (subject: string): string | undefined =>
  subject.startsWith(TOOL) ? subject.slice(TOOL.length) : undefined;
