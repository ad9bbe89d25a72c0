import { render } from "../../prompts/index.js";
import { escapeMarkup } from "../../prompts/neutralise.js";
import { writeExact } from "../repair/syntax/exact-json.js";
import { scanValue } from "../repair/syntax/scan.js";
import type { Toolset } from "../repair/types.js";
import { CALL_TAG, type PrimerVariant, RESULT_TAG } from "./grammar.js";

const MAX_DESCRIPTION = 300;
const RESULT_MARKUP = new RegExp(`<(?=/?${RESULT_TAG}>)`, "gi");

/** Text that is no JSON value is written as a string, so that a past mistake cannot break the envelope. */
function argumentsJson(sent: unknown): string {
  if (typeof sent !== "string") return writeExact(sent ?? {});
  const text = sent.trim() || "{}";
  const scan = scanValue(text);
  return writeExact(scan.ok && scan.end === text.length ? scan.value : sent);
}

/** A call as the primer teaches it. `arguments` is JSON text or a value. */
export function writeCall(
  call: { readonly name: string; readonly arguments?: unknown },
  variant: PrimerVariant,
): string {
  const json = `{"name": ${JSON.stringify(call.name)}, "arguments": ${argumentsJson(call.arguments)}}`;
  return variant === "fenced" ? `\`\`\`${CALL_TAG}\n${json}\n\`\`\`` : `<${CALL_TAG}>\n${json}\n</${CALL_TAG}>`;
}

/**
 * A tool's result, in a block that the primer never names: a small model would write its calls in it.
 * Output that spells the block's own tag cannot close or forge one.
 */
export function writeResult({ name, text }: { readonly name: string; readonly text: string }): string {
  return render("primer.result", {
    tag: RESULT_TAG,
    name: escapeMarkup(name),
    text: text.replace(RESULT_MARKUP, "&lt;"),
  });
}

/** The tool that the primer's example calls. It is never one that is offered, so a copy of the example cannot run. */
function madeUpName(toolset: Toolset): string {
  let name = render("primer.exampleTool");
  while (toolset.find(name)) name += "x";
  return name;
}

/** Teaches a model with no native calls to write them as text. Append it to the system prompt. */
export function primer(toolset: Toolset, variant: PrimerVariant): string {
  const name = madeUpName(toolset);
  return render("primer.system", {
    name,
    example: writeCall({ name, arguments: render("primer.exampleArguments") }, variant),
    tools: toolset.tools.flatMap((tool) => {
      const signature = toolset.find(tool.name)?.signature();
      const line = (tool.description ?? "").replace(/\s+/g, " ").replaceAll("`", "'").trim();
      return signature ? [{ signature, description: escapeMarkup(line, MAX_DESCRIPTION) }] : [];
    }),
    single: variant === "single",
  });
}
