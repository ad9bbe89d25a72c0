import type { BuiltInMode } from "./mode.js";
import { argumentsUnwrap } from "./modes/arguments-unwrap.js";
import { bareRootWrap } from "./modes/bare-root-wrap.js";
import { bareScalarWrap } from "./modes/bare-scalar-wrap.js";
import { bashCommandArgvJoin } from "./modes/bash-command-argv-join.js";
import { bashCommandUnwrap } from "./modes/bash-command-unwrap.js";
import { boolFromString } from "./modes/bool-from-string.js";
import { boolToString } from "./modes/bool-to-string.js";
import { boundsClamp } from "./modes/bounds-clamp.js";
import { commandLineSplit } from "./modes/command-line-split.js";
import { delimitedStringSplit } from "./modes/delimited-string-split.js";
import { doubleEncodedParse } from "./modes/double-encoded-parse.js";
import { emptyExtraKeyDrop } from "./modes/empty-extra-key-drop.js";
import { emptyObjectPlaceholder } from "./modes/empty-object-placeholder.js";
import { enumAliasResolve } from "./modes/enum-alias-resolve.js";
import { enumCaseNormalize } from "./modes/enum-case-normalize.js";
import { envelopeUnwrap } from "./modes/envelope-unwrap.js";
import { flattenedKeysExpand } from "./modes/flattened-keys-expand.js";
import { hoistedFieldsNest } from "./modes/hoisted-fields-nest.js";
import { innerWrapperUnwrap } from "./modes/inner-wrapper-unwrap.js";
import { itemWrapperUnwrap } from "./modes/item-wrapper-unwrap.js";
import { jsonStringParse } from "./modes/json-string-parse.js";
import { keyCaseNormalize } from "./modes/key-case-normalize.js";
import { keySynonymRename } from "./modes/key-synonym-rename.js";
import { keyTokenStrip } from "./modes/key-token-strip.js";
import { lenientPass } from "./modes/lenient-pass.js";
import { markdownLinkUnwrap } from "./modes/markdown-link-unwrap.js";
import { nullFromString } from "./modes/null-from-string.js";
import { nullOptionalDrop } from "./modes/null-optional-drop.js";
import { nullWordDrop } from "./modes/null-word-drop.js";
import { numberFromString } from "./modes/number-from-string.js";
import { numberToString } from "./modes/number-to-string.js";
import { pairedDefaultFill } from "./modes/paired-default-fill.js";
import { rejectedDefaultDrop } from "./modes/rejected-default-drop.js";
import { schemaEchoUnwrap } from "./modes/schema-echo-unwrap.js";
import { singleElementUnwrap } from "./modes/single-element-unwrap.js";
import { singleObjectWrap } from "./modes/single-object-wrap.js";
import { stringifiedNumberInArray } from "./modes/stringified-number-in-array.js";
import { syntaxModes } from "./modes/syntax.js";
import { textCallExtract } from "./modes/text-call-extract.js";
import { toolNameModes } from "./modes/tool-names.js";
import { typedValueUnwrap } from "./modes/typed-value-unwrap.js";

/** Within a step, modes are tried in this order. */
export const builtInModes: readonly BuiltInMode[] = [
  ...toolNameModes,
  ...syntaxModes,
  jsonStringParse,
  doubleEncodedParse,
  numberFromString,
  stringifiedNumberInArray,
  boolFromString,
  nullFromString,
  numberToString,
  boolToString,
  enumAliasResolve,
  enumCaseNormalize,
  typedValueUnwrap,
  markdownLinkUnwrap,
  bashCommandArgvJoin,
  commandLineSplit,
  singleObjectWrap,
  bareScalarWrap,
  delimitedStringSplit,
  bareRootWrap,
  singleElementUnwrap,
  itemWrapperUnwrap,
  bashCommandUnwrap,
  nullOptionalDrop,
  nullWordDrop,
  emptyObjectPlaceholder,
  rejectedDefaultDrop,
  envelopeUnwrap,
  argumentsUnwrap,
  innerWrapperUnwrap,
  schemaEchoUnwrap,
  flattenedKeysExpand,
  hoistedFieldsNest,
  keyTokenStrip,
  keyCaseNormalize,
  keySynonymRename,
  emptyExtraKeyDrop,
  boundsClamp,
  pairedDefaultFill,
  lenientPass,
  textCallExtract,
];
