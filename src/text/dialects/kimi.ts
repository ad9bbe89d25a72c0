import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";

const DIGITS = /\d*/y;

/** `functions.NAME:0<|tool_call_argument_begin|>{...}`: the name is part of the call's id. */
export const kimi: Dialect = ({ cursor }) => {
  const name = cursor.name().replace(/^functions\./, "");
  const numbered = cursor.eat(":") && cursor.run(DIGITS) !== "";
  const separated = nextTag(cursor, opens("tool_call_argument_begin"));
  return name !== "" && (separated || numbered) ? [jsonArguments(cursor, name)] : undefined;
};
