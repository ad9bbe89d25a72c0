import { isPromptId, render } from "../../prompts/index.js";
import { escapeMarkup } from "../../prompts/neutralise.js";
import { isRecord, kindOf, SourceNumber } from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import { describe, describeConstraints, kindsLabel, listed, literal } from "../schema/describe.js";
import type { CompiledTool } from "./compiled-tool.js";
import { fieldLabel } from "./field-label.js";
import { shortHash } from "./hash.js";
import { UNREADABLE_TEXT_CALL, type Unreadable } from "./read-arguments.js";
import type { Bounce, BounceReason, Fault } from "./types.js";
import type { FoundFault } from "./walk/findings.js";

export interface Refusal {
  readonly result: Bounce;
  readonly faults: readonly Fault[];
}

const MAX_FAULTS = 8;
const MAX_SHOWN = 60;
const EXCERPT_RADIUS = 30;

function refusal(
  name: string,
  toolName: string,
  reason: BounceReason,
  faults: readonly Fault[],
  message: string,
): Refusal {
  const distinct = new Map(faults.map((fault) => [Object.values(fault).join(" "), fault]));
  const fingerprint = shortHash([toolName, reason, ...[...distinct.keys()].sort()].join("\n"));
  return { result: { outcome: "bounced", name, reason, message, fingerprint }, faults: [...distinct.values()] };
}

const usage = (tool: CompiledTool): string => render("bounce.usage", { signature: tool.signature() });

export function unknownTool(name: string, offered: readonly string[]): Refusal {
  const tools = listed(offered, (tool) => escapeMarkup(tool), ", ", 100);
  const fault = { path: "", kind: "unknown-tool", expected: "tool name", received: name.trim() ? "string" : "absent" };
  return refusal(
    name,
    "",
    "unknown-tool",
    [fault],
    render("bounce.unknown-tool", { name: escapeMarkup(name).trim(), tools }),
  );
}

export function cutOffInName(name: string): Refusal {
  const fault = { path: "", kind: "cut-off", expected: "tool name", received: "text" };
  return refusal(name, "", "cut-off", [fault], render("bounce.cut-off"));
}

/** For a call that could not be checked in the work allowed. It leaves the schema alone, which may be the cause. */
export function unjudged(name: string): Refusal {
  const fault = { path: "", kind: "too-complex", expected: "object", received: "object" };
  return refusal(name, name, "over-limit", [fault], render("bounce.too-complex", { tool: escapeMarkup(name) }));
}

export function unreadable(tool: CompiledTool, sent: unknown, failure: Unreadable): Refusal {
  const { reason } = failure;
  const cause =
    sent === UNREADABLE_TEXT_CALL && reason === "unparsable"
      ? "unreadable-text"
      : ("doubt" in failure && failure.doubt) || reason;
  const text = typeof sent === "string" && sent !== UNREADABLE_TEXT_CALL ? sent : "";
  const at = reason === "cut-off" ? text.length : failure.at;
  const facts = {
    tool: escapeMarkup(tool.name),
    excerpt: escapeMarkup(text.slice(Math.max(0, at - EXCERPT_RADIUS), at + EXCERPT_RADIUS).replace(/[\t\n\r]/g, " ")),
    position: String(at + 1),
    nesting: String(LIMITS.nesting),
    mebibytes: String(LIMITS.argumentBytes / 2 ** 20),
  };
  const message = `${render(`bounce.${cause}`, facts)}\n${usage(tool)}`;
  const fault = { path: "", kind: cause, expected: "object", received: "text" };
  return refusal(
    tool.name,
    tool.name,
    reason === "cut-off" || reason === "unparsable" ? reason : "over-limit",
    [fault],
    message,
  );
}

function shown(value: unknown): string {
  if (value instanceof SourceNumber) return escapeMarkup(value.digits, 60);
  if (Array.isArray(value)) return render("bounce.shown-list", { length: String(value.length) });
  if (isRecord(value))
    return render("bounce.shown-object", { keys: listed(Object.keys(value), (key) => escapeMarkup(key, 40), ", ", 8) });
  return typeof value === "string"
    ? render("bounce.shown-string", {
        text: literal(value.length > MAX_SHOWN ? `${value.slice(0, MAX_SHOWN)}…` : value),
      })
    : escapeMarkup(String(value));
}

function explained({ kind, path, node, value, doubtOf }: FoundFault): string {
  const hint = `bounce.doubt-${doubtOf}`;
  return render(`bounce.fault-${kind}`, {
    subject: render("bounce.subject", { field: path.depth > 0 && fieldLabel(path.pointer("exact")) }),
    got: shown(value),
    hint: isPromptId(hint) && render(hint),
    expected: describe(node),
    constraints: describeConstraints(node),
    nesting: String(LIMITS.nesting),
  });
}

export function invalid(tool: CompiledTool, faults: readonly FoundFault[]): Refusal {
  const lines = faults.slice(0, MAX_FAULTS).map(explained);
  const heading = render("bounce.invalid", {
    tool: escapeMarkup(tool.name),
    lines,
    more: faults.length > MAX_FAULTS,
  });
  const general = faults.map(({ kind, path, node, value }) => ({
    path: path.pointer("general"),
    kind,
    expected: kind === "unknown-key" ? "absent" : kindsLabel(node),
    received: value === undefined ? "absent" : kindOf(value),
  }));
  const reason = faults.some(({ kind }) => kind === "too-deep") ? "over-limit" : "invalid";
  return refusal(tool.name, tool.name, reason, general, `${heading}\n${usage(tool)}`);
}
