import { access } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import type { CustomMode } from "../../../registry/index.js";
import { catalogueOf } from "../../repair/catalogue.js";
import { messageOf } from "../../runtime.js";

/** Runs the module of `--modes`, whose default export is one custom mode or a list of them. */
export async function loadModes(file: string | undefined): Promise<readonly CustomMode[] | undefined> {
  if (!file) return undefined;
  try {
    // For a missing file, the loader's own message would point into this package.
    await access(file);
    const exported = (await import(pathToFileURL(file).href)).default;
    const modes = [exported].flat();
    if (!modes.every((mode) => typeof mode === "object" && mode !== null)) {
      throw new Error("Its default export must be a list of modes.");
    }
    catalogueOf(modes);
    return modes;
  } catch (error) {
    throw new Error(`Cannot use the modes in ${file}: ${messageOf(error)}`);
  }
}
