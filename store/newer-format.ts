import { FORMAT_VERSION } from "./format.js";

export function newerFormat(where: string, version: number): Error {
  return new Error(
    `${where} has format version ${version}, and this toolcoach knows only ${FORMAT_VERSION}. ` +
      "It is left untouched: upgrade toolcoach, or use another store.",
  );
}
