export { type KnownAgent, recogniseAgent } from "./recognise.js";
