import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";
import { toolName } from "../tool-name.js";

/** `NAME[ARGS]{...}`, with or without `[CALL_ID]ID` after the name. The older form is a JSON list. */
export const mistral: Dialect = (reading) => {
  const { cursor } = reading;
  const name = toolName(reading);
  if (name === "") return undefined;
  if (nextTag(cursor, opens("call_id"))) cursor.name();
  return nextTag(cursor, opens("args")) ? [jsonArguments(cursor, name)] : undefined;
};
