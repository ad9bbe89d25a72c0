import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag } from "../tags.js";

const BEFORE_JSON = /[\s>=,:("]{0,8}/y;
const AFTER_JSON = /[\s>);]{0,8}/y;

/** `<function=NAME>{...}</function>`. Llama varies the punctuation on both sides of the JSON, and the last tag's slash. */
export const llamaFunction: Dialect = ({ cursor }) => {
  if (!cursor.eat("<function=")) return undefined;
  const name = cursor.name();
  cursor.run(BEFORE_JSON);
  if (name === "" || cursor.peek() !== "{") return undefined;
  const found = jsonArguments(cursor, name, (tag) => tag.name === "function");
  if (found.fault) return [found];
  cursor.run(AFTER_JSON);
  return nextTag(cursor, (tag) => tag.name === "function" && tag.label === "") && [found];
};
