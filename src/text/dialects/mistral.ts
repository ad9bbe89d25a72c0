import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";

/** `NAME[ARGS]{...}`, with or without `[CALL_ID]ID` after the name. The older form is a JSON list. */
export const mistral: Dialect = ({ cursor }) => {
  const name = cursor.name();
  if (nextTag(cursor, opens("call_id"))) cursor.name();
  return name !== "" && nextTag(cursor, opens("args")) ? [jsonArguments(cursor, name)] : undefined;
};
