import { fields, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { startsLikeStructure } from "../spelling.js";

const schema = fields({ path: string });

export const doubleEncodedParse = defineMode<string>({
  name: "doubleEncodedParse",
  summary: "Arguments that were encoded as JSON twice are decoded again.",
  step: "parse",
  errorSignature: { expected: ["object"], received: ["string"], where: (site) => site.position === "root" },
  guard: startsLikeStructure,
  transform: (text, scene) => scene.parse(text) ?? UNCERTAIN,
  cases: [
    { schema, sent: '"{\\"path\\":\\"a.md\\"}"', ran: { path: "a.md" } },
    { schema, sent: JSON.stringify(JSON.stringify('{"path":"a.md"}')), ran: { path: "a.md" } },
    { schema, sent: '"{\\"path\\":\\"a"', ran: "bounces" },
  ],
});
