import filesystem from "./mcp-filesystem.json" with { type: "json" };
import memory from "./mcp-memory.json" with { type: "json" };
import opencode from "./opencode.json" with { type: "json" };
import pi from "./pi.json" with { type: "json" };

/** A worked example of one tool's use. */
export interface Example {
  tool: string;
  /** What a person asked for, in words that do not name the tool. */
  request: string;
  /** The right call for that request. */
  arguments: object;
  /** A short answer from the tool. */
  result: string;
}

/** Several may share a tool's name: the schema that a request offers decides which of them fits. */
export const SHIPPED_EXAMPLES: readonly Example[] = [...pi, ...opencode, ...filesystem, ...memory];
