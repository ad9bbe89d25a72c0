/** What an agent that checks its own tool calls looks like on the wire. */
export interface Traffic {
  /** Its requests meet every one of these patterns. Together they must not fit a plain SDK client. */
  readonly headers: Readonly<Record<string, RegExp>>;
  readonly systemPrompt?: RegExp;
  /** Headers that name one conversation, the narrowest first. A sub-agent's conversation is its own. */
  readonly conversationHeaders?: readonly string[];
  /** Results that say that the call failed or was rejected. */
  readonly failures: readonly RegExp[];
}

export interface Agent {
  readonly name: string;
  readonly traffic?: Traffic;
}

export const AGENTS: readonly Agent[] = [
  {
    name: "opencode",
    traffic: {
      headers: { "user-agent": /^opencode\// },
      conversationHeaders: ["x-session-id", "x-session-affinity"],
      failures: [
        /^The (\S+ tool was called with invalid arguments|arguments provided to the tool are invalid):/,
        /^File (not found:|.+ not found$)/,
        /^(Could not find oldString|Found multiple matches for oldString|No changes to apply:)/,
        /^(Offset \d+ is out of range|Unknown agent type:)/,
      ],
    },
  },
  {
    name: "pi",
    traffic: {
      // pi's model library sends the same header, and checks no calls.
      headers: { "user-agent": /^pi[/ ]/ },
      systemPrompt: /^You are [\w ]+ inside pi, a coding agent harness/,
      failures: [
        /^((Validation failed|Invalid arguments) for tool "|Tool \S+ not found|Tool call "\S+" was not executed)/,
        /^(E[A-Z]{3,10}: |Path not found:|Not a directory:|Offset \d+ is beyond end of file)/,
        /^(Could not (edit file:|find the exact text|find edits\[)|Found \d+ occurrences of |No changes made to )/,
        /^(Edit tool input is invalid|(edits\[\d+\]\.)?oldText must not be empty|edits\[\d+\] and edits\[\d+\] overlap)/,
        /\n\nCommand exited with code \d+$/,
      ],
    },
  },
  {
    name: "Codex",
    traffic: {
      headers: { originator: /^codex[_-]/i },
      // Sub-agents share `session-id`.
      conversationHeaders: ["thread-id"],
      failures: [
        /^(failed to parse function arguments|unsupported call|apply_patch verification failed|\w+ failed):/,
        /^unable to locate image/,
        /^Chunk ID: .*\nWall time: .*\nProcess exited with code (?!0\n)/,
      ],
    },
  },
  {
    name: "Claude Code",
    traffic: {
      headers: { "user-agent": /^claude-cli\// },
      conversationHeaders: ["x-claude-code-agent-id", "x-claude-code-session-id"],
      failures: [/^(<tool_use_error>|Exit code [1-9]|File does not exist\.)/],
    },
  },
  {
    name: "qwen-code",
    traffic: {
      headers: { "user-agent": /^QwenCode\// },
      failures: [
        /^(params(\/\S+)? must |Tool "\S+" not found)/,
        /^(File not found:|File path must be absolute|Failed to edit[,.])/,
        /^Command: [\s\S]*\nExit Code: [1-9]\d*\nSignal: /,
      ],
    },
  },
  {
    name: "goose",
    traffic: {
      headers: { "agent-session-id": /./ },
      systemPrompt: /^You are a general-purpose AI agent called goose/,
      conversationHeaders: ["agent-session-id"],
      failures: [/^The tool call returned the following error:/],
    },
  },
];
