import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { primaryField } from "../roles.js";
import { startsLikeStructure } from "../spelling.js";
import { isRecord } from "../values.js";

const schema = fields({ path: string });

export const doubleEncodedParse = defineMode<string>({
  name: "doubleEncodedParse",
  summary: "Arguments that were encoded as JSON twice are decoded again.",
  evidence: "All of the string parses, and cannot be the text of the tool's one field.",
  step: "parse",
  errorSignature: { expected: ["object"], received: ["string"], where: (site) => site.position === "root" },
  guard: startsLikeStructure,
  transform(text, scene) {
    const value = scene.parse(text) ?? UNCERTAIN;
    // "[2024]" may be a list, or the very text that a sole field is to get.
    const mayBeText =
      Array.isArray(value) &&
      !value.some(isRecord) &&
      scene.shape.properties.get(primaryField(scene) ?? "")?.accepts(text);
    return mayBeText ? UNCERTAIN : value;
  },
  cases: [
    { schema, sent: '"{\\"path\\":\\"a.md\\"}"', ran: { path: "a.md" } },
    { schema, sent: JSON.stringify(JSON.stringify('{"path":"a.md"}')), ran: { path: "a.md" } },
    { schema, sent: '"{\\"path\\":\\"a"', ran: "bounces" },
    { schema, sent: '"[2024]"', ran: "bounces" },
    { schema, sent: '{\\"path\\": \\"a.md\\"}', ran: { path: "a.md" } },
  ],
});
