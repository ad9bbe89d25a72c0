import { render } from "../../prompts/index.js";
import { neutralise } from "../../prompts/neutralise.js";
import { writeExact } from "../repair/syntax/exact-json.js";
import { scanValue } from "../repair/syntax/scan.js";
import type { KnownTool, Toolset } from "../repair/types.js";
import { CALL_TAG, type PrimerVariant, RESULT_TAG } from "./grammar.js";

const MAX_DESCRIPTION = 300;
const MAX_EXAMPLE = 400;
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
    name: neutralise(name),
    text: text.replace(RESULT_MARKUP, "&lt;"),
  });
}

/** Calls to the live tools, from those with arguments to show. One that would need neutralising is no safe example. */
function workedExamples(tools: readonly KnownTool[], variant: PrimerVariant): string[] {
  const calls = tools
    .map((tool) => ({ name: tool.name, arguments: tool.example() }))
    .filter((call) => {
      const json = JSON.stringify(call);
      return call.arguments !== undefined && neutralise(json, MAX_EXAMPLE) === json;
    })
    .sort((a, b) => Number(writeExact(a.arguments) === "{}") - Number(writeExact(b.arguments) === "{}"));
  const placeholder = { name: "TOOL_NAME", arguments: { FIELD: "VALUE" } };
  return [...calls, placeholder].slice(0, variant === "single" ? 1 : 2).map((call) => writeCall(call, variant));
}

/** Teaches a model with no native calls to write them as text. Append it to the system prompt. */
export function primer(toolset: Toolset, variant: PrimerVariant): string {
  const listed = toolset.tools.flatMap(({ name, description }) => {
    const tool = toolset.find(name);
    return tool
      ? [
          {
            tool,
            description: neutralise(description ?? "", MAX_DESCRIPTION)
              .replace(/ +/g, " ")
              .trim(),
          },
        ]
      : [];
  });
  return render("primer.system", {
    tools: listed.map(({ tool, description }) => ({ signature: tool.signature(), description })),
    examples: workedExamples(
      listed.map(({ tool }) => tool),
      variant,
    ),
    single: variant === "single",
  });
}
