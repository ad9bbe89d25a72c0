import { filesystem } from "./filesystem.js";
import { memory } from "./memory.js";
import { pi } from "./pi.js";

export const TOOLSETS = [filesystem, memory, pi];
