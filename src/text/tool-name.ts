import { NAMESPACES } from "../../registry/index.js";
import type { Reading } from "./dialect.js";

/** Gemini writes `default_api.NAME(...)`, and Llama's built-in tools are called as `NAME.call(...)`. */
const PYTHON_AFFIXES = /^default_api\.|\.call$/g;
const PLAIN_WORD = /^[A-Za-z]*$/;

/** Whether the first letters of a reply could grow into a tool's name. If not, they are released at once. */
function mayBeginName({ toolset }: Reading, letters: string): boolean {
  const begins = (name: string) =>
    name
      .toLowerCase()
      .replace(/[^a-z]/g, "")
      .startsWith(letters.toLowerCase());
  return NAMESPACES.some(begins) || toolset.tools.some(({ name }) => begins(name) || name.includes(`_${letters}`));
}

/** The name at the cursor, or "". With no envelope, only the name of a known tool counts. */
export function toolName(reading: Reading): string {
  const { cursor, toolset, bare } = reading;
  if (bare) {
    const head = cursor.text.slice(cursor.at, cursor.at + 3);
    if (PLAIN_WORD.test(head) && head !== "" && !mayBeginName(reading, head)) return "";
  }
  const written = cursor.name();
  if (written === "" || toolset.find(written)?.name === written) return written;
  const name = written.replace(PYTHON_AFFIXES, "");
  return !bare || toolset.find(name) ? name : "";
}
