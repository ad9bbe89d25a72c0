import { boolean, fields, integer, listOf, string } from "../case-schemas.js";
import { defineMode, type ModeCase } from "../mode.js";

const schema = fields({ text: string }, { all: boolean, max: integer, path: string });
const reads = (sent: string, ran: ModeCase["ran"]): ModeCase => ({ schema, sent, ran });

const entries = {
  pythonLiteralParse: {
    summary: "A Python literal (single quotes, `True`, `None`, tuples) is read as the same JSON value.",
    evidence: "The whole text is literals, with no name or expression.",
    cases: [
      reads("{'text': 'True', 'all': True}", { text: "True", all: true }),
      reads(String.raw`{'text': 'it\'s "so"\n'}`, { text: `it's "so"\n` }),
      reads(`{"text": '''a'b'''}`, { text: "a'b" }),
      reads("{'text': 'it's'}", "bounces"),
      reads("{'text': name}", "bounces"),
      reads("{'text': 'a', 'max': 2*3}", "bounces"),
    ],
  },
  controlCharacterKeep: {
    summary: "A raw line break or tab inside a string is kept as that character.",
    evidence: "No escape beside it could be the content's own.",
    cases: [
      reads('{"text":"a\tb"}', { text: "a\tb" }),
      reads('{"text":"a\nb', "bounces"),
      reads('{"text":"a\tb\\n"}', { text: "a\tb\n" }),
      reads('{"text":"say \\"a\\"\nb"}', { text: 'say "a"\nb' }),
      reads(`{"text":"split('\\n')\nend"}`, "bounces"),
      reads(`{"text":"split('\\t')\tend"}`, "bounces"),
      reads(`{"text":"a\nb","more":"split('\\n')"}`, "bounces"),
    ],
  },
  backslashKeep: {
    summary: "Backslashes that JSON does not know, as in a regex or a Windows path, are kept.",
    evidence: "The string is a path, regex or command, with no escape of another language.",
    cases: [
      reads(String.raw`{"text":"\bv\d+\."}`, { text: String.raw`\bv\d+\.` }),
      reads(String.raw`{"text":"","path":"C:\Users\tom\new"}`, { text: "", path: String.raw`C:\Users\tom\new` }),
      reads(String.raw`{"text":"C:\Users\me\nDone"}`, "bounces"),
      reads(String.raw`{'text': '\033[0m'}`, "bounces"),
      reads(String.raw`{"text":"","max":"1","path":"C:\temp"}`, "bounces"),
      reads(String.raw`{"text":"","path":"src\Lib\a.c"}`, { text: "", path: String.raw`src\Lib\a.c` }),
      ...["\\U0001F600", "\\x1b", "\\e[0m", "\\u{e9}", "a\\_b", "\\*a\\*", "\\$5"].map((text) =>
        reads(`{"text":"${text}"}`, "bounces"),
      ),
      reads(String.raw`{"text":"","path":"a\_b.md"}`, "bounces"),
      reads(String.raw`{"text":"src\Lib\new"}`, "bounces"),
      reads(String.raw`{"text":"C:\new","more":"\d"}`, "bounces"),
    ],
  },
  looseJsonParse: {
    summary: "Unquoted keys, trailing commas, doubled braces, remarks and escapes between tokens are read past.",
    evidence: "Every key and value is whole. A comment is plain words between two top-level fields.",
    cases: [
      reads('{text: "a, // b",}', { text: "a, // b" }),
      reads('{"text": "a", // why\n "max": 2\\n}', { text: "a", max: 2 }),
      reads('{"text": "a", "max": 2 # and the rest\n}', "bounces"),
      reads('{"text": "a", "max": 9 // 2\n}', "bounces"),
      reads('{"text": "a", // others as before\n}', "bounces"),
      reads('{"text": "a" /* rest of it */}', "bounces"),
      reads('{"text": "a", "more": [1, // and so on\n 9]}', "bounces"),
      reads('{"text": "a", "env": {"A": "1", // the rest as before\n "Z": "2"}}', "bounces"),
      reads('{"text": "a"} // and b', "bounces"),
      reads('{{"text": "a"}}', { text: "a" }),
      reads(String.raw`{"text": "", "path": "it\'s"}`, { text: "", path: "it's" }),
      reads(String.raw`{"text": "echo it\'s"}`, "bounces"),
      reads('{text: "a" max: 2}', "bounces"),
      reads('{text: "a", text: "b"}', "bounces"),
    ],
  },
  codeFenceStrip: {
    summary: "A markdown fence around the arguments is removed.",
    evidence: "Nothing else stands inside or outside the fence.",
    cases: [reads('```json {"text":"a"}```', { text: "a" }), reads('Try:\n```json\n{"text":"a"}\n```', "bounces")],
  },
  strayTokenStrip: {
    summary: "Template tokens and spare closing brackets around complete arguments are removed.",
    evidence: "The value is complete, and nothing after it could be more of it.",
    cases: [
      reads('{"text":"a"}}</tool_call>', { text: "a" }),
      reads('<|channel|>commentary<|message|>{"text":"a"}<|call|>commentary', { text: "a" }),
      reads('{"text":<|"|>say "hi"<|"|>}', { text: 'say "hi"' }),
      reads('{"text":"a"},"all":false}', "bounces"),
    ],
  },
  repeatedObjectCollapse: {
    summary: "The same arguments sent several times over, or after `{}`, are used once.",
    evidence: "Every copy is complete and equal.",
    cases: [
      reads('{"text":"a"}{"text":"a"}', { text: "a" }),
      reads('{"text":"a"}, {"text":"a"}', { text: "a" }),
      reads('{}{"text":"a"}', { text: "a" }),
      reads('{"text":"a"}{"text":"b"}', "bounces"),
      reads('{"text":"a"}{"text":"a', "bounces"),
    ],
  },
  emptyArgumentsFill: {
    summary: "No arguments at all become `{}`.",
    evidence: "The finish reason, if given, says that the model finished.",
    cases: [
      { schema: fields({}), sent: "", ran: {} },
      { schema: fields({}), sent: "null", ran: {} },
      { schema: fields({}, { all: boolean }), sent: "[]", ran: {} },
      { schema: fields({}, { ids: listOf(integer) }), sent: "[]", ran: "bounces" },
      reads("", "bounces"),
    ],
  },
} satisfies Record<string, { summary: string; evidence: string; cases: ModeCase[] }>;

/** The departures from JSON that the scanner reads past. */
export type SyntaxFault = keyof typeof entries;

export const syntaxModes = Object.entries(entries).map(([name, entry]) =>
  defineMode({ name, step: "syntax", ...entry }),
);
