import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { toolName } from "../tool-name.js";

/** A tool's name and then its arguments as JSON: GLM-4 on two lines, and Mistral once `[ARGS]` is stripped. */
export const namedJson: Dialect = (reading) => {
  const { cursor } = reading;
  const name = toolName(reading);
  if (name === "") return undefined;
  // What is left of Llama's `<function=NAME>` when a server strips its start.
  cursor.eat(">");
  cursor.space();
  return cursor.peek() === "{" ? [jsonArguments(cursor, name)] : undefined;
};
