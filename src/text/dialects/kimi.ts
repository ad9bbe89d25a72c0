import type { Toolset } from "../../repair/types.js";
import type { Dialect } from "../dialect.js";
import { jsonArguments } from "../json-arguments.js";
import { nextTag, opens } from "../tags.js";

const DIGITS = /\d*/y;

/** A model copies the ids that its host rewrote, such as `functions_NAME_0`. Exactly one tool must fit. */
function nameInId(id: string, { tools }: Toolset): string {
  const withoutPrefix = id.replace(/^functions[._-]?/, "");
  const [only, ...others] = tools.filter(
    ({ name }) => withoutPrefix.startsWith(name) && /^(?:[._-]?\d+)?$/.test(withoutPrefix.slice(name.length)),
  );
  return only && others.length === 0 ? only.name : id;
}

/** `functions.NAME:0<|tool_call_argument_begin|>{...}`: the name is part of the call's id. */
export const kimi: Dialect = ({ cursor, toolset, bare }) => {
  if (bare && !cursor.ahead(() => cursor.eat("functions."))) return undefined;
  const id = cursor.name();
  const numbered = cursor.eat(":") && cursor.run(DIGITS) !== "";
  const separated = nextTag(cursor, opens("tool_call_argument"));
  if (id === "" || !(separated || numbered)) return undefined;
  const name = numbered ? id.replace(/^functions\./, "") : nameInId(id, toolset);
  return bare && !toolset.find(name) ? undefined : [jsonArguments(cursor, name)];
};
