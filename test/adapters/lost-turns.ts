import { failMidStream, failWith } from "../support/scripted-server.js";
import { GOOD } from "./fixtures.js";

const CALL = { calls: [GOOD] };
const json = (args) => `{"name": "read_files", "arguments": ${args}}`;
export const ENVELOPE = `<tool_call>\n${json(GOOD.arguments)}\n</tool_call>`;
export const PARSER_ERROR = {
  type: "server_error",
  message: "The model's output does not match the expected peg-native format",
};
const groq = (text) =>
  failWith(400, { code: "tool_use_failed", message: "Failed to call a function.", failed_generation: text });

/** Each script ends in one call to `read_files`. `except` are the APIs in which that fault cannot be said. */
export const LOST_TURNS = {
  "llama.cpp's parser fails": { script: [failWith(500, PARSER_ERROR), CALL] },
  "a parser fails in mid-stream": { script: [failMidStream(500, PARSER_ERROR), CALL] },
  "an older llama.cpp's error holds the call": {
    script: [failWith(500, { message: `Failed to parse input at pos 7: ${ENVELOPE}` })],
  },
  "an error in mid-stream holds the call": {
    script: [failMidStream(500, { message: `Failed to parse input at pos 7: ${ENVELOPE}` })],
  },
  "Ollama's error holds arguments for no one tool": {
    script: [
      failWith(500, { message: `error parsing tool call: raw='{"path":"a",}', err=invalid character '}'` }),
      CALL,
    ],
  },
  "Groq's error holds a call that can be repaired": {
    script: [groq(`<function=read_files>{"paths": "é.md"}</function>`)],
    except: /ollama/i,
  },
  "Groq's error holds a call that is cut off": {
    script: [groq(`<tool_call>\n{"name": "read_files", "arguments": {"paths": ["other.md"`), CALL],
    except: /ollama/i,
  },
  "the finish reason promises calls": {
    script: [{ text: "Reading.", promisesCalls: true }, CALL],
    except: /ollama|Responses/i,
  },
  "the reply is empty": { script: [{}, CALL] },
  "the reply is empty twice": { script: [{}, { text: " \n" }, CALL] },
  "the call is in the reasoning": {
    script: [{ reasoning: `So:\n<tool_call>\n${json('{"paths":["other.md"]}')}\n</tool_call>` }, CALL],
  },
  "the call is in a think block": { script: [{ text: `<think>\n${ENVELOPE}\n</think>` }, CALL] },
  "prose comes where a call was demanded": {
    script: [{ text: "I would read it." }, CALL],
    required: true,
    // LangChain sends no such choice in Responses.
    except: /ollama|LangChain, Responses/i,
  },
  "the call is text, and then native": { script: [{ text: `Reading.\n${ENVELOPE}` }, CALL] },
  "the call is text twice": { script: [{ text: ENVELOPE }, { text: ENVELOPE }] },
};

/** Each takes one request, and comes back as it is. */
export const HONEST_REPLIES = {
  "an answer": "The folder is tidy already.",
  "a refusal": "I can't help with deleting those files.",
  "a quoted example": `A call looks like this:\n\n\`\`\`\n${ENVELOPE}\n\`\`\`\n\nShall I make it?`,
};

export const UNRELATED_ERROR = failWith(500, { type: "server_error", message: "CUDA out of memory" });
