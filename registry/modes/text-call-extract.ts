import { defineMode } from "../mode.js";

export const textCallExtract = defineMode({
  name: "textCallExtract",
  summary: "Where text calls are on: a call written in the reply's text is run as a tool call.",
  evidence: "The call ends the model's turn and stands inside nothing.",
  step: "text",
  // Its cases are whole replies, so they stand with each dialect's tests.
  cases: [],
});
