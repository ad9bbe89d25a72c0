import { isRecord } from "../../registry/index.js";

/** `JSON.stringify` leaves these raw, and a terminal acts on them. */
const UNESCAPED_CONTROLS = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

const escaped = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** JSON that is safe to print. */
export const jsonText = (data: unknown, indent?: number): string =>
  JSON.stringify(data, null, indent).replace(UNESCAPED_CONTROLS, escaped);

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (!isRecord(value)) return jsonText(value);
  return `{ ${Object.entries(value)
    .map(([key, inner]) => `${jsonText(key)}: ${inline(inner)}`)
    .join(", ")} }`;
}

/** A whole config file that holds one model's section, with a line for each setting and each sentence. */
export function configText(
  model: string,
  toolOptions: ReadonlyMap<string, object>,
  sentences: readonly unknown[],
): string {
  const tools = [...toolOptions].map(([tool, options]) => {
    const settings = Object.entries(options).map(([name, value]) => `${jsonText(name)}: ${inline(value)}`);
    return `${jsonText(tool)}: { ${settings.join(",\n      ")} }`;
  });
  const block = (open: string, lines: readonly string[], close: string) =>
    lines.length > 0 ? [`  ${open}\n${lines.map((line) => `    ${line}`).join(",\n")}\n  ${close}`] : [];
  const settings = [...block('"toolOptions": {', tools, "}"), ...block('"sentences": [', sentences.map(inline), "]")];
  return `{ "models": { ${jsonText(model)}: {\n${settings.join(",\n")}\n} } }`;
}
