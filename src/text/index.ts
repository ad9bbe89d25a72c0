export {
  createExtractor,
  type Extraction,
  type ExtractOptions,
  type Extractor,
  extractCalls,
  type TextCall,
} from "./extractor.js";
export type { PrimerVariant } from "./grammar.js";
export { primer, writeCall, writeResult } from "./protocol.js";
