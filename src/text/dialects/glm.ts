import type { Dialect } from "../dialect.js";
import { closes, closesCalls, endsHere, nextTag, opens, opensCalls } from "../tags.js";
import { type Markup, xmlParameters } from "../xml-parameters.js";

const KEY = /[^<\n]{0,200}/y;
const opensKey = opens("arg_key", "longcat_arg_key");

const markup: Markup = {
  parameter(cursor) {
    if (!nextTag(cursor, opensKey)) return undefined;
    const key = cursor.run(KEY).trim();
    const valueFollows =
      nextTag(cursor, closes("arg_key", "longcat_arg_key")) && nextTag(cursor, opens("arg_value", "longcat_arg_value"));
    return valueFollows && { key };
  },
  opensParameter: opensKey,
  closesValue: closes("arg_value", "longcat_arg_value"),
  opensCall: opensCalls,
  closesCall: closesCalls,
  padded: false,
};

/** `NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value>`, or the name alone. */
export const glm: Dialect = (reading) => {
  const { cursor } = reading;
  const name = cursor.name();
  if (!/[\p{L}\p{N}]/u.test(name)) return undefined;
  const follows = cursor.ahead(() => nextTag(cursor, (tag) => opensKey(tag) || closesCalls(tag)));
  return follows || (endsHere(cursor) && reading.toolset.find(name))
    ? [xmlParameters(reading, name, markup)]
    : undefined;
};
