import { createHash } from "node:crypto";

export const digest = (text: string): string => createHash("sha256").update(text).digest("hex");

/** A 28-bit number that depends only on the text: seeds, and shuffles that need no state. */
export const numberFor = (text: string): number => Number.parseInt(digest(text).slice(0, 7), 16);
