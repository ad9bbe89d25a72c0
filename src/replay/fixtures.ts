import { writeExact } from "../repair/syntax/exact-json.js";
import { createToolset } from "../repair/toolset.js";
import type { RepairOptions } from "../repair/types.js";
import type { Judged } from "./judge.js";
import { mask, vocabularyOf } from "./mask.js";
import type { Shape } from "./tally.js";

/** Tried in turn, because a number's fault may be its range. */
const PLACEHOLDER_INTEGERS = ["1", "1000000", "-1", "10", "100"];
const MAX_FIXTURE_LENGTH = 16 * 1024;
/** The schemas of thousands of shapes must not outgrow the memory that streaming saves. */
const MAX_KEPT_LENGTH = 16 * 1024 * 1024;

/** A call record with no value that the model sent, or undefined if no such record bounces in the same way. */
function maskedRecord({ call, judgement }: Judged, fingerprint: string, options: RepairOptions): object | undefined {
  const { tool } = judgement;
  const sent = typeof call.arguments === "string" ? call.arguments : writeExact(call.arguments ?? {});
  const tools = tool ? [{ name: tool.name, inputSchema: tool.jsonSchema }] : [];
  const toolset = createToolset(tools, options);
  const vocabulary = vocabularyOf(tool?.jsonSchema ?? {});
  const finishReason = call.finishReason === "length" ? call.finishReason : undefined;
  for (const integer of PLACEHOLDER_INTEGERS) {
    const masked = { name: tool?.name ?? "unknown_tool", arguments: mask(sent, vocabulary, integer) };
    if (masked.arguments.length > MAX_FIXTURE_LENGTH) return undefined;
    const { result } = toolset.judge({ ...masked, finishReason }, { wire: true });
    if (result.outcome === "bounced" && result.fingerprint === fingerprint)
      return { tools, call: masked, finishReason };
  }
  return undefined;
}

/** One value-free line for each shape that bounces. `replay` reads them back. */
export class Fixtures {
  private readonly records = new Map<Shape, object>();
  private readonly options: RepairOptions;
  private keptLength = 0;

  constructor(options: RepairOptions) {
    // The replay itself has already warned about these schemas.
    this.options = { ...options, onWarning: () => {} };
  }

  add(shape: Shape, judged: Judged): void {
    if (this.keptLength > MAX_KEPT_LENGTH) return;
    const { result } = judged.judgement;
    if (result.outcome === "bounced" && result.reason === "over-limit") return;
    const record = maskedRecord(judged, shape.event.fingerprint, this.options);
    if (!record) return;
    this.keptLength += JSON.stringify(record).length;
    this.records.set(shape, record);
  }

  /** A shape that depends on its values, or that came from the event log, is written as a bounce event. */
  text(shapes: readonly Shape[]): string {
    const lines = shapes.map((shape) => {
      const { fingerprint, model, tool, reason, faults, repairs } = shape.event;
      const anonymous = {
        version: 1,
        at: 0,
        host: "",
        endpoint: "",
        conversation: "",
        taught: { notes: [], rules: [] },
      };
      const event = { type: "bounce", ...anonymous, tool, fingerprint, reason, faults, repairs };
      return `${JSON.stringify({ id: fingerprint, count: shape.count, model, ...(this.records.get(shape) ?? event) })}\n`;
    });
    return lines.join("");
  }
}
