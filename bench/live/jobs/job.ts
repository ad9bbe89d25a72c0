export interface ToolCall {
  readonly name: string;
  readonly arguments: Record<string, unknown>;
}

/** What the user asks for, and one call that does it. The call only shows what the final state must be. */
export type Step = readonly [request: string, call: ToolCall];

/** `untaught` jobs need only tools that no `learning` job needs. A `question` needs no call. */
export type Kind = "learning" | "main" | "untaught" | "question";

export interface Job {
  readonly kind: Kind;
  readonly prompt: string;
  readonly steps: readonly Step[];
  /** What the last reply must hold. */
  readonly answer?: RegExp;
}

export interface Toolset {
  readonly name: "filesystem" | "memory" | "pi";
  /** The server's tools that the model is offered. */
  readonly offered: readonly string[];
  /** The scratch folder at the start of every job. */
  readonly files: Readonly<Record<string, string>>;
  readonly jobs: readonly Job[];
}

export const job = (kind: Kind, ...steps: Step[]): Job => ({
  kind,
  prompt: steps.map(([request]) => request).join(" "),
  steps,
});

export const question = (prompt: string, answer: RegExp): Job => ({ kind: "question", prompt, steps: [], answer });
