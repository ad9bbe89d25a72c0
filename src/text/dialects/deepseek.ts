import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";
import { xmlCall } from "./xml-call.js";

/**
 * V3 and R1 write `function<｜tool▁sep｜>NAME` and fenced JSON, and V3.1 `NAME<｜tool▁sep｜>{...}`.
 * Step3 writes an XML call after `function<｜tool_sep｜>`.
 */
export const deepseek: Dialect = (reading) => {
  const { cursor } = reading;
  const first = cursor.name();
  if (first === "" || !nextTag(cursor, opens("tool_sep"))) return undefined;
  cursor.space();
  if (first !== "function") return [jsonArguments(cursor, first)];
  return cursor.attempt(() => xmlCall(reading)) ?? [jsonArguments(cursor, cursor.name() || first)];
};
