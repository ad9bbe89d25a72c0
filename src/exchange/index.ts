export type { Attempt } from "./attempt.js";
export { Exchange } from "./exchange.js";
export { checkOptions, type ExchangeOptions, MAX_RETRIES, RETRY_ENDINGS } from "./options.js";
export type { Answer, Ask, HostRequest, OtherAttempts } from "./types.js";
