import { isPromptId, render } from "../../prompts/index.js";
import { neutralise } from "../../prompts/neutralise.js";
import { isRecord, kindOf, SourceNumber } from "../../registry/index.js";
import { LIMITS } from "../limits.js";
import { describe, describeConstraints, kindsLabel, listed, literal } from "../schema/describe.js";
import type { CompiledTool } from "./compiled-tool.js";
import { fieldLabel } from "./field-label.js";
import { shortHash } from "./hash.js";
import type { Unreadable } from "./read-arguments.js";
import type { Bounce, BounceReason, Fault } from "./types.js";
import type { Problem } from "./walk/findings.js";

export interface Refusal {
  readonly result: Bounce;
  readonly faults: readonly Fault[];
}

const MAX_PROBLEMS = 8;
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

function usage(tool: CompiledTool): string {
  const example = tool.example();
  return render("bounce.usage", {
    signature: tool.signature(),
    example: example && neutralise(JSON.stringify(example), 2000),
  });
}

export function unknownTool(name: string, offered: readonly string[]): Refusal {
  const tools = listed(offered, (tool) => neutralise(tool), ", ", 100);
  const fault = { path: "", kind: "unknown-tool", expected: "tool name", received: name.trim() ? "string" : "absent" };
  return refusal(
    name,
    "",
    "unknown-tool",
    [fault],
    render("bounce.unknown-tool", { name: neutralise(name).trim(), tools }),
  );
}

export function cutOffInName(name: string): Refusal {
  const fault = { path: "", kind: "cut-off", expected: "tool name", received: "text" };
  return refusal(name, "", "cut-off", [fault], render("bounce.cut-off"));
}

/** For a call that could not be checked in the work allowed. It leaves the schema alone, which may be the cause. */
export function unjudged(name: string): Refusal {
  const fault = { path: "", kind: "too-complex", expected: "object", received: "object" };
  return refusal(name, name, "over-limit", [fault], render("bounce.too-complex", { tool: neutralise(name) }));
}

export function unreadable(tool: CompiledTool, sent: unknown, failure: Unreadable): Refusal {
  const { reason } = failure;
  const cause = ("doubt" in failure && failure.doubt) || reason;
  const text = typeof sent === "string" ? sent : "";
  const at = reason === "cut-off" ? text.length : failure.at;
  const facts = {
    tool: neutralise(tool.name),
    excerpt: neutralise(text.slice(Math.max(0, at - EXCERPT_RADIUS), at + EXCERPT_RADIUS)),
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
  if (value instanceof SourceNumber) return neutralise(value.digits, 60);
  if (Array.isArray(value)) return render("bounce.shown-list", { length: String(value.length) });
  if (isRecord(value))
    return render("bounce.shown-object", { keys: listed(Object.keys(value), (key) => neutralise(key, 40), ", ", 8) });
  return typeof value === "string"
    ? render("bounce.shown-string", { text: literal(value.slice(0, 80)) })
    : neutralise(String(value));
}

function explained({ kind, place, node, value, doubtOf }: Problem): string {
  const hint = `bounce.doubt-${doubtOf}`;
  return render(`bounce.problem-${kind}`, {
    subject: render("bounce.subject", { field: place.depth > 0 && fieldLabel(place.pointer("exact")) }),
    got: shown(value),
    hint: isPromptId(hint) && render(hint),
    expected: describe(node),
    constraints: describeConstraints(node),
    nesting: String(LIMITS.nesting),
  });
}

export function invalid(tool: CompiledTool, problems: readonly Problem[]): Refusal {
  const lines = problems.slice(0, MAX_PROBLEMS).map(explained);
  const heading = render("bounce.invalid", {
    tool: neutralise(tool.name),
    lines,
    more: problems.length > MAX_PROBLEMS,
  });
  const faults = problems.map(({ kind, place, node, value }) => ({
    path: place.pointer("general"),
    kind,
    expected: kind === "unknown-key" ? "absent" : kindsLabel(node),
    received: value === undefined ? "absent" : kindOf(value),
  }));
  const reason = problems.some(({ kind }) => kind === "too-deep") ? "over-limit" : "invalid";
  return refusal(tool.name, tool.name, reason, faults, `${heading}\n${usage(tool)}`);
}
