import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { closes, closesCalls, endsHere, nextTag, opens, skipElement, type Tag, takeTag } from "../tags.js";
import { type Markup, xmlParameters } from "../xml-parameters.js";

const opensCall = (tag: Tag) => opens("function", "invoke")(tag) && tag.label !== "";
const closesCall = closes("function", "invoke");
const opensParameter = (tag: Tag) => opens("parameter", "param")(tag) && tag.label !== "";

const invokeMarkup: Markup = {
  parameter(cursor) {
    const tag = nextTag(cursor, opensParameter);
    const flag = tag && /\sstring="(true|false)"/.exec(tag.attributes);
    return tag && { key: tag.label, isText: flag ? flag[1] === "true" : undefined };
  },
  opensParameter,
  closesValue: closes("parameter", "param"),
  opensCall,
  closesCall,
  padded: false,
};

const qwenMarkup: Markup = { ...invokeMarkup, padded: true };

/**
 * An element that names the tool: Qwen's `<function=NAME><parameter=KEY>`, the `<invoke name="NAME">` of MiniMax,
 * DeepSeek's DSML and others, and Llama's `<function=NAME>{...}</function>`.
 */
export const xmlCall: Dialect = (reading) => {
  const { cursor } = reading;
  const tag = takeTag(cursor, opensCall);
  if (!tag) return undefined;
  const name = tag.label;
  if (tag.attributes.endsWith("/")) return [{ name, text: "{}" }];

  cursor.space();
  if (cursor.peek() === "{") {
    const start = cursor.at;
    const found = jsonArguments(cursor, name, closesCall);
    const closed = () =>
      nextTag(cursor, closesCall) || endsHere(cursor) || cursor.ahead(() => nextTag(cursor, closesCalls));
    if (!found.fault && closed()) return [found];
    skipElement(cursor, opensCall, closesCall);
    return [{ name, text: cursor.since(start), fault: found.fault ?? "malformed" }];
  }
  if (cursor.peek() !== "<" && !cursor.ended()) return undefined;
  return [xmlParameters(reading, name, tag.attributes.startsWith("=") ? qwenMarkup : invokeMarkup)];
};
