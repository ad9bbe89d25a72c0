const json = JSON.stringify;
const plain = (value) => (typeof value === "string" ? value : json(value));
const each = (args, write, separator = "") =>
  Object.entries(args)
    .map(([key, value]) => write(key, value))
    .join(separator);
const python = (value) => (typeof value === "boolean" ? (value ? "True" : "False") : json(value));
const pythonCall = (name, args) => `${name}(${each(args, (key, value) => `${key}=${python(value)}`, ", ")})`;
const delimited = (mark) =>
  function write(value) {
    if (Array.isArray(value)) return `[${value.map(write)}]`;
    return typeof value === "string" ? mark + value + mark : json(value);
  };
const gemmaCall = (name, args, mark) =>
  `call:${name}{${each(args, (key, value) => `${key}:${delimited(mark)(value)}`, ",")}}`;
const qwenCall = (name, args) =>
  `<function=${name}>\n${each(args, (key, value) => `<parameter=${key}>\n${plain(value)}\n</parameter>\n`)}</function>`;
const invoke = (name, args, prefix = "") =>
  `<${prefix}invoke name="${name}">\n${each(args, (key, value) => `<${prefix}parameter name="${key}">${plain(value)}</${prefix}parameter>\n`)}</${prefix}invoke>`;
const dsml = (mark) => (name, args) => {
  const parameter = (key, value) =>
    `<${mark}parameter name="${key}" string="${typeof value === "string"}">${plain(value)}</${mark}parameter>\n`;
  return `<${mark}tool_calls>\n<${mark}invoke name="${name}">\n${each(args, parameter)}</${mark}invoke>\n</${mark}tool_calls>`;
};
const deepseek = (body) => `<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>${body}<｜tool▁call▁end｜><｜tool▁calls▁end｜>`;
const glmPairs = (args, gap, suffix = "") =>
  each(
    args,
    (key, value) =>
      `<arg_key${suffix}>${key}</arg_key${suffix}>${gap}<arg_value${suffix}>${plain(value)}</arg_value${suffix}>${gap}`,
  );
const kimiElement = (name, attributes, body) => `<|open|>${name}${attributes}<|sep|>${body}<|close|>${name}<|sep|>`;
const kimiArgument = (key, value) =>
  kimiElement("argument", ` key="${key}" type="${Array.isArray(value) ? "array" : typeof value}"`, plain(value));
const kimiCall = (name, body) => kimiElement("tools", "", kimiElement("call", ` tool="${name}" index="1"`, body));
const minimaxElement = (name, body, attributes = "") =>
  `]<]minimax[>[<${name}${attributes}>${body}]<]minimax[>[</${name}>`;
const minimaxValue = (value) => {
  if (Array.isArray(value)) return value.map((item) => minimaxElement("item", minimaxValue(item))).join("");
  return typeof value === "object" ? each(value, (key, item) => minimaxElement(key, minimaxValue(item))) : plain(value);
};
const cdata = (text) => (/[<\n]/.test(text) ? `<![CDATA[${text}]]>` : text);

/** How each vendor writes one call inside its envelope. */
export const envelopes = {
  hermes: (name, args) => `<tool_call>\n${json({ name, arguments: args })}\n</tool_call>`,
  "hermes, name last": (name, args) => `<tool_call>${json({ arguments: args, name })}</tool_call>`,
  "hermes, arguments as text": (name, args) => `<tool_call>${json({ name, arguments: json(args) })}</tool_call>`,
  "hermes, fenced inside": (name, args) =>
    `<tool_call>\n\`\`\`json\n${json({ name, arguments: args })}\n\`\`\`\n</tool_call>`,
  granite: (name, args) => `<|tool_call|>${json([{ name, arguments: args }])}`,
  "granite 20b": (name, args) => `<function_call> ${json({ name, arguments: args })}`,
  nemotron: (name, args) => `<TOOLCALL>${json([{ name, arguments: args }])}</TOOLCALL>`,
  "nemotron, no last bracket": (name, args) => `<TOOLCALL>[${json({ name, arguments: args })}</TOOLCALL>`,
  internlm: (name, args) => `<|action_start|><|plugin|>\n${json({ name, parameters: args })}<|action_end|>`,
  cohere: (name, args) =>
    `<|START_ACTION|>${json([{ tool_call_id: "0", tool_name: name, parameters: args }])}<|END_ACTION|>`,
  "lm studio": (name, args) => `[TOOL_REQUEST]\n${json({ name, arguments: args })}\n[END_TOOL_REQUEST]`,
  "internlm, spaced": (name, args) => `<|action_start|> <|plugin|>\n${json({ name, parameters: args })}<|action_end|>`,
  apertus: (name, args) => `<|tools_prefix|>${json([{ [name]: args }])}<|tools_suffix|>`,
  phi: (name, args) => `functools${json([{ name, arguments: args }])}`,
  gigachat: (name, args) => `<|message_sep|>\n\nfunction call<|role_sep|>\n${json({ name, arguments: args })}`,
  "kimi k3": (name, args) => kimiCall(name, each(args, kimiArgument)),
  "kimi k3, json": (name, args) => kimiCall(name, kimiElement("json", ' type="object"', json(args))),
  "minimax m3": (name, args) =>
    minimaxElement("tool_call", minimaxElement("invoke", minimaxValue(args), ` name="${name}"`)),
  minicpm: (name, args) =>
    `<tool_call><function name="${name}">${each(args, (key, value) => `<param name="${key}">${cdata(plain(value))}</param>`)}</function></tool_call>`,
  step3: (name, args) =>
    `<｜tool_calls_begin｜>\n<｜tool_call_begin｜>function<｜tool_sep｜>${invoke(name, args, "steptml:")}<｜tool_call_end｜>\n<｜tool_calls_end｜>`,
  hy3: (name, args) =>
    `<tool_calls:opensource>\n<tool_call:opensource>${name}<tool_sep:opensource>\n${glmPairs(args, "\n", ":opensource")}</tool_call:opensource>\n</tool_calls:opensource>`,
  "name in an element": (name, args) => `<tool_call>\n<function>${name}</function>\n${json(args)}\n</tool_call>`,
  "name and arguments in elements": (name, args) =>
    `<tool_use><name>${name}</name><input>${json(args)}</input></tool_use>`,
  "name in an element, in invoke": (name, args) =>
    `<function_calls><invoke><tool_name>${name}</tool_name><parameters>${json(args)}</parameters></invoke></function_calls>`,
  "name in the opening tag": (name, args) => `<tool_call name="${name}">${json(args)}</tool_call>`,
  "llama function, no bracket": (name, args) => `<function=${name}${json(args)}</function>`,
  "gemma, parentheses": (name, args) =>
    `<|tool_call>call:${name}(${each(args, (key, value) => `${key}=${delimited('<|"|>')(value)}`, ", ")})<tool_call|>`,
  qwen: (name, args) => `<tool_call>\n${qwenCall(name, args)}\n</tool_call>`,
  "qwen, no wrapper": qwenCall,
  seed: (name, args) => `<seed:tool_call>\n${qwenCall(name, args)}\n</seed:tool_call>`,
  "glm 4.5": (name, args) => `<tool_call>${name}\n${glmPairs(args, "\n")}</tool_call>`,
  "glm 4.7": (name, args) => `<tool_call>${name}${glmPairs(args, "")}</tool_call>`,
  dsml: dsml("｜DSML｜"),
  "dsml, ascii bars": dsml("|DSML|"),
  "dsml, doubled bars": dsml("｜｜DSML｜｜ "),
  "deepseek v3": (name, args) => deepseek(`function<｜tool▁sep｜>${name}\n\`\`\`json\n${json(args)}\n\`\`\``),
  "deepseek v3.1": (name, args) => deepseek(`${name}<｜tool▁sep｜>${json(args)}`),
  kimi: (name, args) =>
    `<|tool_calls_section_begin|><|tool_call_begin|>functions.${name}:3<|tool_call_argument_begin|>${json(args)}<|tool_call_end|><|tool_calls_section_end|>`,
  minimax: (name, args) => `<minimax:tool_call>\n${invoke(name, args)}\n</minimax:tool_call>`,
  invoke: (name, args) => `<function_calls>\n${invoke(name, args)}\n</function_calls>`,
  mistral: (name, args) => `[TOOL_CALLS]${name}[ARGS]${json(args)}`,
  "mistral, with an id": (name, args) => `[TOOL_CALLS]${name}[CALL_ID]a1B2c3D4e[ARGS]${json(args)}`,
  "mistral, no ARGS": (name, args) => `[TOOL_CALLS]${name}${json(args)}`,
  "mistral list": (name, args) => `[TOOL_CALLS] ${json([{ name, arguments: args, id: "a1B2c3D4e" }])}`,
  llama: (name, args) => `<|python_tag|>${json({ type: "function", name, parameters: args })}`,
  "llama function": (name, args) => `<function=${name}>${json(args)}</function>`,
  "llama built-in": (name, args) => `<|python_tag|>${pythonCall(`${name}.call`, args)}`,
  "llama 4": (name, args) => `<|python_start|>[${pythonCall(name, args)}]<|python_end|>`,
  lfm2: (name, args) => `<|tool_call_start|>[${pythonCall(name, args)}]<|tool_call_end|>`,
  olmo: (name, args) => `<function_calls>${pythonCall(name, args)}</function_calls>`,
  gemma: (name, args) => `<|tool_call>${gemmaCall(name, args, '<|"|>')}<tool_call|>`,
  functiongemma: (name, args) => `<start_function_call>${gemmaCall(name, args, "<escape>")}<end_function_call>`,
  harmony: (name, args) =>
    `<|start|>assistant<|channel|>commentary to=functions.${name} <|constrain|>json<|message|>${json(args)}`,
  "harmony, recipient first": (name, args) =>
    `<|start|>assistant to=functions.${name}<|channel|>commentary json<|message|>${json(args)}`,
  "harmony, analysis channel": (name, args) => `<|channel|>analysis to=functions.${name} code<|message|>${json(args)}`,
};

/** Forms with no envelope, which count only as a whole reply. */
export const bareForms = {
  object: (name, args) => json({ name, parameters: args }),
  "fenced list": (name, args) => `\`\`\`json\n${json([{ name, arguments: args }], null, 2)}\n\`\`\``,
  "openai message": (name, args) =>
    json({ tool_calls: [{ id: "c1", type: "function", function: { name, arguments: json(args) } }] }),
  "leaked tokens": (name, args) => `<|im_start|>\n${json({ name, arguments: args })}\n<|im_start|>`,
  "llama function, no opener": (name, args) => `${name}${json(args)}</function>`,
  "name on its own line": (name, args) => `${name}\n${json(args)}`,
  "llama function, no first bracket": (name, args) => `function=${name}>${json(args)}</function>`,
  "name in brackets": (name, args) => `[${name}]\n${json(args)}\n[END_TOOL_REQUEST]`,
  "name in an element": (name, args) => `<function>${name}</function>${json(args)}`,
  "element named after the tool": (name, args) =>
    `<${name}>\n${each(args, (key, value) => `<${key}>${plain(value)}</${key}>\n`)}</${name}>`,
  "mistral, no opener": (name, args) => `${name}[ARGS]${json(args)}`,
  "kimi without tokens": (name, args) => `functions.${name}:0${json(args)}`,
  "command r": (name, args) => `Action: \`\`\`json\n${json([{ tool_name: name, parameters: args }])}\n\`\`\``,
  python: pythonCall,
  "python list": (name, args) => `[${pythonCall(name, args)}]`,
  "quoted python": (name, args) => json([pythonCall(name, args)]),
  gemini: (name, args) => `\`\`\`tool_code\nprint(${pythonCall(`default_api.${name}`, args)})\n\`\`\``,
  "harmony without tokens": (name, args) => `commentary to=functions.${name} json${json(args)}`,
};
