import { AGENTS } from "./table.js";
import type { Agent, Connection, Launch } from "./types.js";

/** `command` may be a path, or have one of Windows' endings. */
export function agentRunBy(command: string): Agent | undefined {
  const name = command.replace(/^.*[\\/]/, "").replace(/\.(?:exe|cmd)$/i, "");
  return AGENTS.find((agent) => agent.command === name);
}

export function modelNamedIn({ modelFlags }: Agent, args: readonly string[]): string | undefined {
  for (const [index, arg] of args.entries()) {
    if (arg === "--") break;
    if (modelFlags.includes(arg)) return args[index + 1];
    if (modelFlags.some((flag) => arg.startsWith(`${flag}=`))) return arg.slice(arg.indexOf("=") + 1);
  }
  return undefined;
}

/** The variables that the common SDKs read. Anthropic's add `/v1` themselves. */
export function launchAnyProgram({ url, origin, key }: Connection, model: string | undefined): Launch {
  return {
    env: {
      OPENAI_BASE_URL: url,
      OPENAI_API_BASE: url,
      OPENAI_MODEL: model,
      OPENAI_API_KEY: key,
      ANTHROPIC_BASE_URL: origin,
      ANTHROPIC_MODEL: model,
      ANTHROPIC_API_KEY: key,
    },
  };
}
