import { isCallWord } from "../../registry/index.js";
import { opens, type TagTest } from "./tags.js";

/** Words that mean calls in a special token, and could mean anything in an element. */
const CALL_TOKENS = /^(?:tools|calls|action|python|python_tag)$/;
const CALL_WORDS = /^(?:tools?|functions?|calls?|invoke|action|tool_code)$/;
const RESULTS = /^(?:(?:tool|function)s?_?(?:response|result|output|return)|observation|result|output)s?$/;
const THINKING = /^(?:think|thinking|thought|reason|reasoning|reflection|scratchpad|analysis|inner)$/;
const END_TOKENS = /^(?:eo[mt](?:_id)?|endoftext|call|return)$/;
const TURNS = /^(?:im|turn(?:_token)?|sentence)$/;

const namesCalls: TagTest = ({ name, form }) =>
  (isCallWord(name.replace(/_section$/, "")) && !CALL_WORDS.test(name)) || (form === "token" && CALL_TOKENS.test(name));

export const opensCalls: TagTest = (tag) => !tag.closing && namesCalls(tag);
export const closesCalls: TagTest = (tag) => tag.closing && namesCalls(tag);

/** Such as `<function>` or `<tools>`: an envelope only if an unmistakable call is inside. */
export const mayNameCalls: TagTest = ({ name, form }) => form !== "bracket" && CALL_WORDS.test(name);
export const closesCallMarkup: TagTest = (tag) => tag.closing && (namesCalls(tag) || mayNameCalls(tag));

export const opensResult: TagTest = (tag) => !tag.closing && RESULTS.test(tag.name);

/** A token that gives the word to someone other than the model. */
export const opensOthersTurn: TagTest = (tag) =>
  opens("inst")(tag) || (tag.form === "token" && opens("user", "system", "tool")(tag));

export const opensThinking: TagTest = (tag) => !tag.closing && THINKING.test(tag.name);
/** Gemma's thought is a channel. */
export const closesThinking: TagTest = (tag) => tag.closing && (THINKING.test(tag.name) || tag.name === "channel");

export const endsTurn: TagTest = ({ name, form, closing, label }) =>
  closing ? TURNS.test(name) : name === "eos" || (form === "token" && label === "" && END_TOKENS.test(name));

/** A role follows it. */
export const opensTurn: TagTest = (tag) => opens("header_id", "start")(tag) || (!tag.closing && TURNS.test(tag.name));

/** Many envelopes have no closing tag, and end with the turn. */
export const endsCalls: TagTest = (tag) => closesCalls(tag) || endsTurn(tag);
