import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { toolName } from "../tool-name.js";

/** A tool's name and then its arguments as JSON: GLM-4 on two lines, and Mistral once `[ARGS]` is stripped. */
export const namedJson: Dialect = (reading) => {
  const { cursor } = reading;
  // A server may strip any part of the start of Llama's `<function=NAME>`.
  if (!cursor.eat("function=")) cursor.eat("=");
  const bracketed = cursor.eat("[");
  const name = toolName(reading);
  if (name === "" || (bracketed && !cursor.eat("]"))) return undefined;
  cursor.eat(">");
  cursor.space();
  return cursor.peek() === "{" ? [jsonArguments(cursor, name)] : undefined;
};
