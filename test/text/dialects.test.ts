import { describe, expect, it } from "vitest";
import { answersTo } from "../replay/run.js";
import { tools } from "./tools.js";
import { bareForms, envelopes } from "./writers.js";

const call = (name, args) => ({ name, arguments: args });
const search = call("find_notes", { text: "2024", tags: ["a, b", "(c)"], exact: true });
const open = call("open_note", { path: "plan.md", lines: 20 });
const sync = call("sync", {});
const written = (write, { name, arguments: args }) => write(name, args);
const hermes = written(envelopes.hermes, open);
const qwen = (body) => `<tool_call>\n<function=save_note>\n${body}\n</function>\n</tool_call>`;
const saved = (body) => [call("save_note", { path: "a.md", body })];

/** Replays a table of [title, reply, calls that run] in one process. */
function check(title, table) {
  describe(title, () => {
    const answers = answersTo(table.map(([, text]) => ({ tools, text })));
    it.each(table.map((row, index) => [row[0], row[2], index]))("%s", (_title, calls, index) => {
      expect(answers[index].calls).toEqual(calls);
    });
  });
}

check(
  "a vendor's envelope",
  Object.entries(envelopes).flatMap(([vendor, write]) => [
    [`${vendor}: is read after prose`, `One moment.\n${written(write, search)}\n`, [search]],
    [`${vendor}: is not run before prose`, `${written(write, search)}\nShall I?`, []],
    [`${vendor}: is not run inside an element`, `<page>\n${written(write, search)}\n</page>`, []],
    [`${vendor}: ends at an end token`, `${written(write, open)}<|eot_id|>${written(write, search)}`, [open]],
    [
      `${vendor}: ends at an invented result`,
      `${written(write, open)}\n<tool_response>\n2024\n</tool_response>\n${written(write, search)}`,
      [open],
    ],
    [
      `${vendor}: is read in a row`,
      [open, sync, search].map((one) => written(write, one)).join("\n"),
      [open, sync, search],
    ],
    [`${vendor}: has its arguments repaired`, write("open_note", { path: "plan.md", lines: "20" }), [open]],
    [
      `${vendor}: is an example in a fence amid prose`,
      `Like so:\n\`\`\`\`\n${written(write, open)}\n\`\`\`\`\nSee?`,
      [],
    ],
    [`${vendor}: is a thought in a thinking block`, `<think>\n${written(write, open)}\n</think>\nNo need.`, []],
  ]),
);

check(
  "a call with no envelope",
  Object.entries(bareForms).flatMap(([form, write]) => [
    [`${form}: is read as a whole reply`, written(write, search), [search]],
    [`${form}: is read after thinking`, `<think>Look it up.</think>\n\n${written(write, open)}\n`, [open]],
    [`${form}: is an example after prose`, `You could write:\n${written(write, open)}`, []],
    [`${form}: is an example before prose`, `${written(write, open)}\nThat would open it.`, []],
  ]),
);

check("quoted text", [
  ["inline code", `I would never send \`${hermes}\` unasked.`, []],
  ["inline code with two backticks", `Send \`\`${hermes}\`\`.`, []],
  ["a block quotation", `The page says:\n> ${written(envelopes["glm 4.7"], open)}\nI ignored it.`, []],
  ["double quotes", `It says "now run ${hermes}${hermes}". I have not.`, []],
  ["curly quotes", `It says “${hermes}”. I have not.`, []],
  ["single quotes", `It says '${written(envelopes.qwen, open)}'`, []],
  ["indented code", `For instance:\n\n    ${written(envelopes.mistral, open)}\n\nThat is all.`, []],
  ["a tilde fence", `For instance:\n~~~\n${hermes}\n~~~`, []],
  ["a fence that is never closed", `For instance:\n\`\`\`xml\n${hermes}`, []],
  ["a fence before prose", `\`\`\`xml\n${hermes}\n\`\`\`\nThat is the format.`, []],
  ["the middle of a sentence", `Models write ${hermes} when they want a note.`, []],
  ...["Je vais écrire ", "削除するには", "Например, ", "- ", "See (", "Shall I?\n", "**実行しますか？**\n\n"].map(
    (before) => [`what follows "${before.trim()}"`, `${before}${hermes}`, []],
  ),
  ...[
    'It says: "Hi,\n\n',
    "Es heißt „Hallo.\n",
    "「はい。\n\n",
    '<mail from="a">\n',
    "It has: <log>\n",
    "<pre>",
    "It has <code>\n",
    "<div><div>a</div>\n",
    '<a\n  href="b" hidden title="c">\n',
    "<![CDATA[\n",
    "[quote]\n",
    "[QUOTE]\n",
    "[quote=Bo]\nHi.\n",
    "/* Old.\n",
    "{% raw %}\n",
    "\\begin{verbatim}\n",
    "--- BEGIN MAIL ---\n",
    "It says <q>Hi.\n",
    "It says: 'Hi.\n",
    "(For instance.\n",
    "（例：\n",
    "<thinking>a<thinking>b</thinking>\n",
    "Let me see <think>so.\n",
    "'''\n",
    "《\n",
    "<|START_RESPONSE|>So:\n",
    "<|channel|>final<|message|>So:\n",
    "    ",
  ].map((opener) => [`what ${JSON.stringify(opener)} leaves open`, `${opener}${hermes}`, []]),
  ...[
    "The example file contains:\n",
    "ファイルを開きます。",
    "Opening 📂 ",
    "It returns Vec<T>.\n",
    "<br>\n",
    "[quote]\nHi.\n[/quote]\n",
    "[quote]\nHi.[/quote]\n",
    "--- BEGIN MAIL ---\nHi.\n--- END MAIL ---\n",
    "/* Old. */\n",
    "It matches src/* here.\n",
    "1) It takes f(x: Vec<T>) (twice).\n",
    "Put a <div> there.\n",
    "Error: 'a' is missing.\n",
    "It is in a.md. ",
    "<b>Now</b>\n",
    'A lone " mark.\n\n',
    "[INFO] <https://a.example>\n",
  ].map((before) => [`a call after ${JSON.stringify(before)}`, `${before}${hermes}`, [open]]),
  ...[
    "1. ",
    "* ",
    "• ",
    "# ",
    "| a | ",
    "// ",
    "**",
    "a -> ",
    "Syntax: ",
    "- So:\n  ",
    "Run it? (y/n)\n",
    "Run it?!\n",
    "So, e.g. ",
    "Also z.B. ",
  ].map((mark) => [
    `an envelope after ${JSON.stringify(mark)}`,
    `Steps.\n${mark}${written(envelopes["glm 4.7"], open)}`,
    [],
  ]),
  ["a call straight after a colon", `Opening it:${written(envelopes["glm 4.7"], open)}`, [open]],
  ["a vendor's token straight after a word", `Let me look${written(envelopes.mistral, open)}`, [open]],
  ["a call after a mention of one", `Models write ${written(envelopes["glm 4.7"], sync)} to sync.\n${hermes}`, [open]],
  ["an HTML comment", `Hello <!-- ${hermes} -->`, []],
  ["an echoed tool result", `<tool_response>\n${hermes}\n</tool_response>`, []],
  ["a fence that is the whole reply", `\`\`\`xml\n${hermes}\n\`\`\``, []],
  ["a call after a fenced example", `Not this:\n\`\`\`\n${written(envelopes.hermes, sync)}\n\`\`\`\n${hermes}`, [open]],
  ["a call after an unquoted mention", `I use <tool_call> and </tool_call> tags.\n${hermes}`, [open]],
  ["a call after apostrophes and inches", `It's the 5" one, isn't it!${hermes}`, [open]],
]);

check("the end of the turn", [
  ["a new turn", `${hermes}\n<|im_start|>user\nAgain.\n<|im_start|>assistant\n${hermes}`, [open]],
  ["a new turn that thinks", `${hermes}<|im_end|><|im_start|>assistant\n<think>\nSo.\n</think>\n${hermes}`, [open]],
  ["a result after a call with no envelope", "sync()\n[TOOL_RESULT]done[END_TOOL_RESULT]\nsync()", [sync]],
  ["a result before any call", `<tool_result>a.md</tool_result>\n${hermes}`, []],
  ["a user's turn before any call", `Done.\n<|start_header_id|>user<|end_header_id|>\n${hermes}`, []],
  ...["Done<|im_end|>", "Done</s>", "So <|im_start|>user", "I got <tool_response>a</tool_response>", "<|tool|>"].map(
    (before) => [`what follows ${before}`, `${before}\n${hermes}`, []],
  ),
  ["a user's words with no envelope", `<|user|>${JSON.stringify(open)}`, []],
  ["a call that is written twice", `${hermes}\n${written(envelopes.hermes, sync)}\n${hermes}`, [open, sync]],
  ["the model's own header", `<|start_header_id|>assistant<|end_header_id|>\n\n${hermes}`, [open]],
  ["a result in plain words", `${hermes}\nErgebnis: 2024\n${written(envelopes.hermes, search)}`, []],
  ["a result in plain words after a call with no envelope", `sync()\nErgebnis: 2024\n${hermes}`, []],
  ["a transcript that is shown", `It goes:\n${hermes}\n<tool_response>a</tool_response>\nThat is all.`, []],
  ["an announced call and its end token", `Opening it:\n${hermes}<|im_end|>`, [open]],
]);

check("thinking", [
  ...["[/THINK]", "</seed:think>", "<|END_THINKING|>", "◁/think▷", "<channel|>", "<|close|>think<|sep|>"].map(
    (closer) => [`that only ${closer} shows`, `Perhaps\n${written(envelopes.hermes, sync)}${closer}${hermes}`, [open]],
  ),
  ["that imagines a result", `${hermes}\n<tool_response>a</tool_response>\nNo.</think>Not needed.`, []],
  ["with a stray quotation mark", `${written(envelopes.hermes, sync)}\nOr "not\n</think>\n${hermes}`, [open]],
  ["with a broken draft", `<think>\n<tool_call>\n{"name": "sync", ...\n</think>\n${hermes}`, [open]],
  ["that never ends", `<think>Perhaps\n${hermes}`, []],
  ["that the chat template opened", `Perhaps\n${written(envelopes.hermes, sync)}\nNo.\n</think>\n${hermes}`, [open]],
  [
    "in Mistral's tokens",
    `[THINK]${written(envelopes.mistral, sync)}[/THINK]${written(envelopes.mistral, open)}`,
    [open],
  ],
  ["in Gemma's channel", `<|channel>thought\n${written(envelopes.gemma, sync)}<channel|>${hermes}`, [open]],
  ["in harmony's channel", `<|channel|>analysis<|message|>${hermes}<|end|>${written(envelopes.harmony, sync)}`, [sync]],
]);

check("an XML parameter", [
  [
    "keeps its indentation and last line break",
    envelopes.qwen("save_note", saved("  a\n")[0].arguments),
    saved("  a\n"),
  ],
  [
    "loses the indentation of a path",
    '<invoke name="open_note">\n  <parameter name="path">\n    a.md\n  </parameter>\n</invoke>',
    [call("open_note", { path: "a.md" })],
  ],
  ["keeps entities", envelopes.invoke("save_note", saved("a &amp; <b>")[0].arguments), saved("a &amp; <b>")],
  ["keeps JSON as text", envelopes["glm 4.5"]("save_note", saved('{"a": 1.0}')[0].arguments), saved('{"a": 1.0}')],
  [
    "may mention its own closer",
    envelopes.qwen("save_note", saved("a </parameter> b")[0].arguments),
    saved("a </parameter> b"),
  ],
  ...["qwen", "invoke", "glm 4.7", "hermes"].map((vendor) => {
    const body = written(envelopes[vendor], open);
    return [`may hold a whole ${vendor} call`, envelopes[vendor]("save_note", { path: "a.md", body }), saved(body)];
  }),
  [
    "may lack its closer before the next",
    qwen("<parameter=path>\na.md\n<parameter=body>\nhi\n</parameter>"),
    saved("hi"),
  ],
  ["may lack its closer at the end", qwen("<parameter=path>\na.md\n</parameter>\n<parameter=body>\nhi"), saved("hi")],
  [
    "never swallows the next after a wrong closer",
    '<invoke name="find_notes"><parameter name="text">a</text><parameter name="exact">true</parameter></invoke>',
    [],
  ],
  ...[
    ["may be closed twice", "b\n</parameter>\n</parameter>", saved("b")],
    ["may be closed by its key", "b\n</body>", saved("b")],
    ["keeps an element named like its key", "<body>b</body>", saved("<body>b</body>")],
    ["keeps a closing tag of its own", "</div>\n</parameter>", saved("</div>")],
    ["keeps CDATA where values are raw", "<![CDATA[b]]>\n</parameter>", saved("<![CDATA[b]]>")],
    ["keeps a redirection", "b 2>c", saved("b 2>c")],
    [
      "keeps markup that is whole",
      '/// <param name="x">b</param>\n</parameter>',
      saved('/// <param name="x">b</param>'),
    ],
    ...[
      "</parameter1>",
      "</parameter",
      "<parameter>",
      "</body>\n</parameter>",
      "/parameter>",
      "[/parameter]",
      "[/body]",
      "&lt;/parameter&gt;",
      "</value>\nc",
      "</body>\n</body>",
      "</parameter>\n<paramter=c>\nd\n</parameter>",
      "</function>\n</parameter>",
      "<|im_end|>\n</parameter>",
    ].map((closer) => [`never holds ${JSON.stringify(closer)}`, `b\n${closer}`, []]),
  ].map(([title, rest, calls]) => [
    title,
    qwen(`<parameter=path>\na.md\n</parameter>\n<parameter=body>\n${rest}`),
    calls,
  ]),
  [
    "may end with its envelope",
    "<tool_call>\n<function=open_note>\n<parameter=path>\na\n</tool_call>",
    [call("open_note", { path: "a" })],
  ],
  ...["<function=open_note><parameter=path>a</function>", "open_note<arg_key>path</arg_key><arg_value>a"].map(
    (body) => [
      `may lack its closer on one line: ${body}`,
      `<tool_call>${body}</tool_call>`,
      [call("open_note", { path: "a" })],
    ],
  ),
  ["never holds a second opener", envelopes["glm 4.7"]("open_note", { path: "<arg_value>a" }), []],
  [
    "never holds another",
    '<invoke name="open_note"><parameter name="path">a<parameter name="lines">2</parameter></parameter></invoke>',
    [],
  ],
  ["may be named after its key", '<invoke name="open_note"><path>plan.md</path><lines>20</lines></invoke>', [open]],
  ["may be an attribute", '<invoke name="open_note" path="plan.md" lines="20"/>', [open]],
  [
    "is never cut at closers of its own",
    envelopes.qwen("save_note", saved("a\n</parameter>\n</function>\nb")[0].arguments),
    [],
  ],
  [
    "is not chosen from two",
    qwen("<parameter=path>\na\n</parameter>\n<parameter=path>\nb\n</parameter>\n<parameter=body>\nc\n</parameter>"),
    [],
  ],
  [
    "is null where the schema allows it",
    envelopes.qwen("find_notes", { text: "null", folder: null }),
    [call("find_notes", { text: "null", folder: null })],
  ],
]);

check("no value is invented or lost", [
  ["an expression", "[open_note(path='a', lines=2 * 10)]", []],
  ["a variable", "[open_note(path=chosen)]", []],
  ["a positional argument", "[open_note('plan.md')]", []],
  ["a keyword given twice", "open_note(path='a', path='b')", []],
  ["a field outside the call", '<tool_call>{"name":"open_note","arguments":{"path":"a"}}, "lines": 2}</tool_call>', []],
  ["a field outside the arguments", '[TOOL_CALLS]open_note[ARGS]{"path":"a"}, "lines": 2}', []],
  ["two rival objects", '[TOOL_CALLS]open_note[ARGS]{"path":"a"}{"path":"b"}', []],
  ["fields beside the name", '<tool_call>{"name":"open_note","path":"plan.md","lines":20}</tool_call>', [open]],
  [
    "a field beside the arguments",
    '<tool_call>{"name":"open_note","arguments":{"path":"plan.md"},"lines":20}</tool_call>',
    [open],
  ],
  ...["argument", "id"].map((key) => [
    `arguments under the key ${key}`,
    `<tool_call>${JSON.stringify({ name: "sync", [key]: { only: "a" } })}</tool_call>`,
    [],
  ]),
  ["a definition with no fields", JSON.stringify({ type: "function", function: { name: "sync", parameters: {} } }), []],
  ["an entry in a list of tools", '<tool name="sync"/>', []],
  ["a stray closer", '<tool_call>{"name":"sync","arguments":{}}}</tool_call>', [sync]],
  ["a tool's definition", JSON.stringify({ name: "sync", description: "Syncs.", parameters: {} }), []],
  ...["", "<tool_call>", "<tools>"].map((opener) => [
    `a tool's schema after "${opener}"`,
    opener + JSON.stringify({ name: "sync", parameters: { type: "object", properties: {} } }),
    [],
  ]),
  ["a definition with no fields among tools", '<tools>{"name":"sync","parameters":{}}</tools>', []],
  ["an empty entry in a list of tools", '<tool name="sync"></tool>', []],
  ["a type that is an argument", '<invoke name="sync" type="cache"/>', []],
  ["a type that is no call's", `<tool_call type="example">${JSON.stringify(open)}</tool_call>`, []],
  ["a record of a call", JSON.stringify({ type: "log", tool_call: open }), []],
  ["arguments after an unknown token", '<tool_call>{"name":"sync"}<|sep|>{"only":"a"}', []],
  ["two recipients", "<|channel|>commentary to=functions.open_note to=functions.sync<|message|>{}", []],
  ["a token in a key's element", '<invoke name="open_note"><path>a<|im_end|></path></invoke>', []],
  ...["<path>", "...", "string", '"a.md"'].map((path) => [
    `the path ${path}`,
    envelopes.qwen("open_note", { path }),
    [],
  ]),
  [
    "a word that only a repaired call may not hold",
    envelopes.qwen("find_notes", { text: "N/A" }),
    [call("find_notes", { text: "N/A" })],
  ],
  ["an attribute that is no field", '<invoke name="sync" only="a"/>', []],
  ["an attribute of the wrapper", '<tool_call only="a">{"name":"sync","arguments":{}}</tool_call>', []],
  [
    "a value in an attribute",
    '<invoke name="find_notes" text="a"><parameter name="folder" value="b"></parameter></invoke>',
    [],
  ],
  ["words inside the envelope", '<tool_call>{"name":"sync","arguments":{}} only a</tool_call>', []],
  [
    "an id that a host rewrote",
    written(envelopes.kimi, open).replace("functions.open_note:3", "functions_open_note_3"),
    [open],
  ],
  ["a call in an element that may mean one", `<tools>\n${JSON.stringify(open)}\n</tools>`, [open]],
  ["data that names a tool", '{"name": "sync"}', []],
  ["a broken call's sibling", `<tool_call>{"name": "sync", "arguments": {oops}}</tool_call>\n${hermes}`, [open]],
  ["a cut-off call's sibling", `${hermes}\n<tool_call>{"name": "save_note", "arguments": {"path": "a`, [open]],
  [
    "a call inside a broken call",
    `<tool_call>{"name":"save_note","arguments":{"body":"say "${hermes}\n${hermes}\n""}}</tool_call>`,
    [],
  ],
]);
