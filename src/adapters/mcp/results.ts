import { isDeepStrictEqual } from "node:util";
import { type Fields, soleEntry } from "../../../registry/index.js";
import { parseNatively } from "../../repair/syntax/native.js";
import type { Repair } from "../../repair/types.js";
import { withLessons } from "../../teaching/index.js";
import { record, records, string } from "../../wire/json.js";
import type { Rpc } from "./json-rpc.js";
import { arrayOf, itemsOf, RawObject } from "./raw-json.js";

const textBlock = (text: string) => JSON.stringify({ type: "text", text });

export function textsOf({ content }: Fields): string[] {
  return records(content).flatMap((block) => string(block.text) || []);
}

/** Servers repeat structured content as text: as its JSON, or bare when it only wraps one string. */
function textSaysItAll(result: Fields): boolean {
  const { structuredContent } = result;
  const wrapped = soleEntry(record(structuredContent))?.[1];
  return textsOf(result).some((text) => text === wrapped || isDeepStrictEqual(parseNatively(text), structuredContent));
}

export interface Additions {
  /** For the model, before the tool's output. May be "". */
  readonly lines: string;
  /** For the application. */
  readonly repairs: readonly Repair[];
  /** Many hosts show the model only `structuredContent` when it is there, and clients reject a key added to it. */
  readonly plain: boolean;
}

/** The server's answer to a call, with our additions. Undefined when it has to go on as it is. */
export function annotate({ text, result, error }: Rpc, { lines, repairs, plain }: Additions): string | undefined {
  if (lines === "" && (repairs.length === 0 || !result)) return undefined;
  const message = new RawObject(text);
  if (!result) {
    const noted = JSON.stringify(`${lines}\n${string(error?.message)}`);
    return error && message.set("error", message.child("error").set("message", noted)).toString();
  }

  const edited = message.child("result");
  if (repairs.length > 0) edited.set("_meta", edited.child("_meta").set("toolcoach/repairs", JSON.stringify(repairs)));
  if (lines !== "") {
    const blocks = [textBlock(lines), ...itemsOf(edited.get("content"))];
    const structured = edited.get("structuredContent");
    if (structured !== undefined && (plain || blocks.length === 1) && !textSaysItAll(result)) {
      blocks.push(textBlock(structured));
    }
    if (plain) edited.set("structuredContent", undefined);
    edited.set("content", arrayOf(blocks));
  }
  return message.set("result", edited).toString();
}

/** A page of tools, with text added to some descriptions. Undefined when it has to go on as it is. */
export function editListing({ text, result }: Rpc, lessons: ReadonlyMap<string, string>, plain: boolean) {
  if (!Array.isArray(result?.tools) || (lessons.size === 0 && !plain)) return undefined;
  const listed = result.tools.map(record);
  const message = new RawObject(text);
  const page = message.child("result");
  const tools = itemsOf(page.get("tools")).map((item, index) => {
    const tool = new RawObject(item);
    const lesson = lessons.get(string(listed[index]?.name));
    if (lesson) tool.set("description", JSON.stringify(withLessons(string(listed[index]?.description), lesson)));
    // A client that knows a tool's output schema rejects a result without `structuredContent`.
    if (plain) tool.set("outputSchema", undefined);
    return lesson || plain ? tool.toString() : item;
  });
  return message.set("result", page.set("tools", arrayOf(tools))).toString();
}
