import { fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode, UNCERTAIN } from "../mode.js";
import { startsLikeStructure } from "../spelling.js";

const schema = fields({ tags: listOf(string) });

export const jsonStringParse = defineMode<string>({
  name: "jsonStringParse",
  summary: "A list or object inside a string is parsed.",
  evidence: "The field takes no such string, and all of it parses.",
  step: "parse",
  errorSignature: { expected: ["array", "object"], received: ["string"], where: (site) => site.position !== "root" },
  guard: startsLikeStructure,
  transform: (text, scene) => scene.parse(text) ?? UNCERTAIN,
  cases: [
    { schema, sent: '{"tags":"[\\"a\\",\\"b\\"]"}', ran: { tags: ["a", "b"] } },
    { schema, sent: `{"tags":"('a', 'b')"}`, ran: { tags: ["a", "b"] } },
    { schema: fields({ size: fields({ w: integer }) }), sent: '{"size":"{w: 2}"}', ran: { size: { w: 2 } } },
    { schema, sent: '{"tags":"[\\"a\\",\\"b"}', ran: "bounces" },
    { schema, sent: '{"tags":"{\\"a\\":1}"}', ran: "bounces" },
    { schema: fields({ body: string }), sent: '{"body":"[1]"}', ran: "untouched" },
  ],
});
