import type { Target } from "./types.js";

interface InlineConfig {
  readonly provider?: Readonly<Record<string, { readonly options?: object }>>;
}

/** opencode's own cap on a reply. */
const MAX_OUTPUT_TOKENS = 32_000;

/** opencode compacts when less than the output limit is left, so that limit must be a small part of the window. */
function limitsOf(context: number) {
  return { context, output: Math.min(MAX_OUTPUT_TOKENS, Math.floor(context / 4)) };
}

function inlineConfig(text: string | undefined): InlineConfig {
  try {
    return JSON.parse(text || "{}");
  } catch {
    throw new Error("OPENCODE_CONFIG_CONTENT must be plain JSON, so that the gateway can be added to it.");
  }
}

/** Settings that add the gateway as a provider, and move the provider in opencode's own `--model` to it. */
export function opencodeConfig(name: string, { url, models, model, agentModel, key, env }: Target): string {
  const given = inlineConfig(env.OPENCODE_CONFIG_CONTENT);
  const provider = { ...given.provider };
  const [own] = agentModel?.split("/") ?? [];
  if (own) provider[own] = { ...provider[own], options: { ...provider[own]?.options, baseURL: url } };
  const gateway = {
    npm: "@ai-sdk/openai-compatible",
    options: { baseURL: url, apiKey: key },
    models: Object.fromEntries(
      models.map(({ id, contextWindow }) => [id, contextWindow ? { limit: limitsOf(contextWindow) } : {}]),
    ),
  };
  return JSON.stringify({
    ...given,
    ...(model && { model: `${name}/${model}` }),
    provider: { ...provider, [name]: gateway },
  });
}
