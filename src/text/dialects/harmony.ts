import { CHANNEL_WORDS } from "../../../registry/index.js";
import type { Cursor } from "../cursor.js";
import { type Dialect, stuck } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { endsCalls } from "../tag-kinds.js";
import { endsHere, nextTag, opens, type Tag, takeTag } from "../tags.js";

/** The final channel speaks to the user. */
const HEADER_WORDS = CHANNEL_WORDS.filter((word) => word !== "final");
const MAX_HEADER_PARTS = 12;

const isHeaderToken = (tag: Tag) => tag.form === "token" && opens("start", "channel", "constrain")(tag);
const endsMessage = (tag: Tag) => endsCalls(tag) || opens("end")(tag);

/** The recipient may come before or after the channel. A server that strips special tokens leaves only the words. */
function recipientIn(cursor: Cursor): string {
  let recipient = "";
  for (let parts = 0; parts < MAX_HEADER_PARTS; parts += 1) {
    cursor.blanks();
    if (recipient === "" && cursor.eat("to=")) recipient = cursor.name();
    else if (!takeTag(cursor, isHeaderToken) && !HEADER_WORDS.some((word) => cursor.eat(word))) break;
  }
  return recipient;
}

/** gpt-oss: `<|channel|>commentary to=functions.NAME <|constrain|>json<|message|>{...}<|call|>`. */
export const harmony: Dialect = ({ cursor, bare }) => {
  const start = cursor.at;
  const begins = bare ? cursor.peek() !== "<" : takeTag(cursor, isHeaderToken);
  const name = begins ? recipientIn(cursor).replace(/^functions\./, "") : "";
  if (name === "") return undefined;
  if (!takeTag(cursor, opens("message")) && cursor.peek() !== "{") {
    return endsHere(cursor) ? [{ ...stuck(cursor, name, start), fault: "cut-off" }] : undefined;
  }
  const found = jsonArguments(cursor, name, endsMessage);
  if (!found.fault) nextTag(cursor, opens("end"));
  return [found];
};
