import type { Dialect } from "../dialect.js";
import { endsCalls, opensCalls } from "../tag-kinds.js";
import { closes, endsHere, nextTag, opens, tagFollows } from "../tags.js";
import { type Markup, takeParameters, xmlArguments } from "../xml-parameters.js";

const KEY = /[^<\n]{0,200}/y;
const opensKey = opens("arg_key");

const markup: Markup = {
  parameter(cursor) {
    if (!nextTag(cursor, opensKey)) return undefined;
    const key = cursor.run(KEY).trim();
    const valueFollows = nextTag(cursor, closes("arg_key")) && nextTag(cursor, opens("arg_value"));
    return valueFollows && { key };
  },
  opensParameter: opensKey,
  closesValue: closes("arg_value"),
  opensCall: opensCalls,
  closesCall: endsCalls,
};

/** `NAME<arg_key>KEY</arg_key><arg_value>VALUE</arg_value>`, or the name alone. Hy3 adds `<tool_sep>` after the name. */
export const glm: Dialect = (reading) => {
  const { cursor } = reading;
  const name = cursor.name();
  if (!/[\p{L}\p{N}]/u.test(name)) return undefined;
  nextTag(cursor, opens("tool_sep"));
  const follows = tagFollows(cursor, (tag) => opensKey(tag) || endsCalls(tag));
  return follows || (endsHere(cursor) && reading.toolset.find(name))
    ? [xmlArguments(reading, name, markup, (tool) => takeParameters(cursor, tool, markup))]
    : undefined;
};
