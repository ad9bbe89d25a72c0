export type { CallPart, Message, OtherPart, Part, ResultPart, TextPart } from "../../history/messages.js";
export { type Exchange, openExchange, retriesOf } from "./exchange.js";
export type { Reply } from "./reply.js";
export type { ExchangeOptions, Format, ModelRequest, ReplyEnding, ShownCall, Verdict } from "./types.js";
export { sumUsage } from "./usage.js";
