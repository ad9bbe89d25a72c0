import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";

/** V3 and R1 write `function<｜tool▁sep｜>NAME` and fenced JSON. V3.1 writes `NAME<｜tool▁sep｜>{...}`. */
export const deepseek: Dialect = ({ cursor }) => {
  const first = cursor.name();
  if (first === "" || !nextTag(cursor, opens("tool_sep"))) return undefined;
  cursor.space();
  return [jsonArguments(cursor, (first === "function" && cursor.name()) || first)];
};
