import type { Target } from "./types.js";

/** What pi assumes of a model in `models.json`. An extension must state it. */
const MODEL_DEFAULTS = {
  reasoning: false,
  input: ["text"],
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
  contextWindow: 128_000,
  maxTokens: 16_384,
};

/** The source of an extension that adds the gateway as a provider, and moves the user's own for its servers to it. */
export function piExtension(name: string, { url, upstreams, models }: Target, apiKey: string): string {
  const provider = {
    baseUrl: url,
    api: "openai-completions",
    apiKey,
    models: models.map(({ id, contextWindow = MODEL_DEFAULTS.contextWindow }) => ({
      ...MODEL_DEFAULTS,
      id,
      name: id,
      contextWindow,
    })),
  };
  return `const { name, provider, upstreams } = ${JSON.stringify({ name, provider, upstreams })};
const plain = (url = "") => url.replace("//localhost", "//127.0.0.1").replace(/\\/$/, "");

export default function (pi) {
  pi.registerProvider(name, provider);
  pi.on("session_start", (_event, { modelRegistry }) => {
    for (const model of modelRegistry.getAll()) {
      if (upstreams.map(plain).includes(plain(model.baseUrl))) pi.registerProvider(model.provider, { baseUrl: provider.baseUrl });
    }
  });
}
`;
}
