export { builtInModes } from "./built-in.js";
export { saysNothing } from "./keys.js";
export * from "./mode.js";
export { lenientPass } from "./modes/lenient-pass.js";
export { LINK_MARK } from "./modes/markdown-link-unwrap.js";
export { impliedValues } from "./modes/paired-default-fill.js";
export type { SyntaxFault } from "./modes/syntax.js";
export { textCallExtract } from "./modes/text-call-extract.js";
export { fitsDouble, JSON_NUMBER } from "./numbers.js";
export { COMMAND_KEYS, holdsFreeText, isPathField, isPathKey, isPatternKey, PATH_KEYWORD } from "./roles.js";
export { CHANNEL_WORDS, fold, isCallWord, meansNothing, NAMESPACES, TEMPLATE_TOKEN, wordsOf } from "./spelling.js";
export {
  echoesSchema,
  holdsCallMarkup,
  isMangledPath,
  isPathInNotation,
  isPlaceholder,
  isSuspectPath,
  isSuspectString,
  mayHaveLostBackslash,
} from "./suspect-strings.js";
export * from "./values.js";
export { ARGUMENT_KEYS } from "./wrappers.js";
