import { opencodeConfig } from "./opencode-config.js";
import { piExtension } from "./pi-extension.js";
import type { Agent, ModelChoice } from "./types.js";

/** The name under which the gateway is added to an agent's providers. */
const PROVIDER = "toolcoach";
/** For agents that will not start without a key, though a local server asks for none. */
const NO_KEY = "none";

/** An agent that does not know the model would assume a far larger one, and compact too late. */
const contextWindowOf = ({ models, model, agentModel }: ModelChoice) =>
  models.find(({ id }) => id === (model ?? agentModel))?.contextWindow;

export const AGENTS: readonly Agent[] = [
  {
    name: "opencode",
    command: "opencode",
    modelFlags: ["--model", "-m"],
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
    launch: (target) => ({ env: { OPENCODE_CONFIG_CONTENT: opencodeConfig(PROVIDER, target) } }),
  },
  {
    name: "pi",
    command: "pi",
    modelFlags: ["--model"],
    traffic: {
      // pi's model library sends the same header, and checks no calls. Only the agent adds `<cwd>`, also to a user's own prompt.
      headers: { "user-agent": /^pi[/ ]/ },
      systemPrompt: /^You are [\w ]+ inside pi, a coding agent harness|\n<cwd>\n.+\n<\/cwd>/,
      failures: [
        /^((Validation failed|Invalid arguments) for tool "|Tool \S+ not found|Tool call "\S+" was not executed)/,
        /^(E[A-Z]{3,10}: |Path not found:|Not a directory:|Offset \d+ is beyond end of file)/,
        /^(Could not (edit file:|find the exact text|find edits\[)|Found \d+ occurrences of |No changes made to )/,
        /^(Edit tool input is invalid|(edits\[\d+\]\.)?oldText must not be empty|edits\[\d+\] and edits\[\d+\] overlap)/,
        /\n\nCommand exited with code \d+$/,
      ],
    },
    launch: (target) => ({
      args: [
        "--extension",
        target.writeFile("gateway.mjs", piExtension(PROVIDER, target, target.key ? "$TOOLCOACH_API_KEY" : NO_KEY)),
        ...(target.model ? ["--provider", PROVIDER, "--model", target.model] : []),
      ],
    }),
  },
  {
    name: "Codex",
    command: "codex",
    modelFlags: ["--model", "-m"],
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
    launch: ({ url, models, model, agentModel, key }) => ({
      args: Object.entries({
        model,
        model_context_window: contextWindowOf({ models, model, agentModel }),
        model_provider: PROVIDER,
        [`model_providers.${PROVIDER}.name`]: PROVIDER,
        [`model_providers.${PROVIDER}.base_url`]: url,
        [`model_providers.${PROVIDER}.env_key`]: key && "TOOLCOACH_API_KEY",
      }).flatMap(([setting, value]) => (value ? ["-c", `${setting}=${JSON.stringify(value)}`] : [])),
    }),
  },
  {
    name: "Claude Code",
    command: "claude",
    modelFlags: ["--model"],
    traffic: {
      headers: { "user-agent": /^claude-cli\// },
      conversationHeaders: ["x-claude-code-agent-id", "x-claude-code-session-id"],
      failures: [/^(<tool_use_error>|Exit code [1-9]|File does not exist\.)/],
    },
    launch({ origin, models, model, agentModel, key, env }) {
      const settings = {
        ANTHROPIC_BASE_URL: origin,
        ANTHROPIC_MODEL: model,
        // Sub-agents and summaries would ask for models that the server may not have.
        ANTHROPIC_DEFAULT_HAIKU_MODEL: model ?? agentModel,
        ANTHROPIC_DEFAULT_SONNET_MODEL: model ?? agentModel,
        ANTHROPIC_DEFAULT_OPUS_MODEL: model ?? agentModel,
      };
      // With no key at all, it would send the user's login to the server.
      const token = key ?? (env.ANTHROPIC_API_KEY || env.ANTHROPIC_AUTH_TOKEN ? undefined : NO_KEY);
      const contextWindow = env.CLAUDE_CODE_MAX_CONTEXT_TOKENS || contextWindowOf({ models, model, agentModel });
      return {
        env: { ...settings, ANTHROPIC_AUTH_TOKEN: token, CLAUDE_CODE_MAX_CONTEXT_TOKENS: contextWindow?.toString() },
        // Its settings files outrank the environment.
        args: ["--settings", JSON.stringify({ env: settings })],
      };
    },
  },
  {
    name: "qwen-code",
    command: "qwen",
    modelFlags: ["--model", "-m"],
    traffic: {
      headers: { "user-agent": /^QwenCode\// },
      failures: [
        /^(params(\/\S+)? must |Tool "\S+" not found)/,
        /^(File not found:|File path must be absolute|Failed to edit[,.])/,
        /^Command: [\s\S]*\nExit Code: [1-9]\d*\nSignal: /,
      ],
    },
    launch: ({ url, model, key, env }) => ({
      env: { OPENAI_API_KEY: key ?? (env.OPENAI_API_KEY || NO_KEY) },
      args: ["--auth-type", "openai", "--openai-base-url", url, ...(model ? ["--model", model] : [])],
    }),
  },
  {
    name: "goose",
    command: "goose",
    modelFlags: ["--model"],
    traffic: {
      headers: { "agent-session-id": /./ },
      systemPrompt: /^You are a general-purpose AI agent called goose/,
      conversationHeaders: ["agent-session-id"],
      failures: [/^The tool call returned the following error:/],
    },
    launch: ({ origin, model, key }) => ({
      env: {
        GOOSE_PROVIDER: "openai",
        GOOSE_MODEL: model,
        OPENAI_HOST: origin,
        OPENAI_BASE_PATH: "v1/chat/completions",
        OPENAI_API_KEY: key,
      },
    }),
  },
  {
    // It makes no tool calls, so there is no traffic to recognise.
    name: "aider",
    command: "aider",
    modelFlags: ["--model"],
    launch: ({ url, model, key, env }) => ({
      env: { OPENAI_API_KEY: key ?? (env.OPENAI_API_KEY || NO_KEY) },
      args: ["--openai-api-base", url, ...(model ? ["--model", `openai/${model}`] : [])],
    }),
  },
];
