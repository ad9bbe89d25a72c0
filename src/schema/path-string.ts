import { type StringOptions, type TString, String as TypeString } from "@sinclair/typebox";
import { PATH_KEYWORD } from "../../registry/index.js";

/** A TypeBox string that holds a file path, whatever its field is called. */
export function PathString(options: StringOptions = {}): TString {
  return TypeString({ ...options, [PATH_KEYWORD]: true });
}
