import { render } from "../../prompts/index.js";

/** More would bury the tool's result. Announcements of chosen values are not held to it. */
export const MAX_NOTES = 3;

/** `firing` counts from 1, for one mode on one tool in one conversation. */
export const isNoteDue = (firing: number, noteEvery: number): boolean => firing === 1 || firing % noteEvery === 0;

export const noteLine = (text: string): string => render("teaching.note", { text });
