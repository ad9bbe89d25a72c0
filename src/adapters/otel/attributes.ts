import type { Attributes } from "@opentelemetry/api";
import type { ProfileKey } from "../../../store/index.js";
import type { CoachEvent } from "../../telemetry/index.js";

const DEFAULT_PORTS: Readonly<Record<string, string>> = { "http:": "80", "https:": "443" };

/** The names that OpenTelemetry's conventions prescribe, by how a provider's label begins. The first match wins. */
const PROVIDERS = {
  "google.vertex": "gcp.vertex_ai",
  vertex: "gcp.vertex_ai",
  "google.generative-ai": "gcp.gemini",
  gemini: "gcp.gemini",
  google: "gcp.gen_ai",
  "amazon-bedrock": "aws.bedrock",
  bedrock: "aws.bedrock",
  "azure.ai.inference": "azure.ai.inference",
  azure: "azure.ai.openai",
  watsonx: "ibm.watsonx.ai",
  mistral: "mistral_ai",
  xai: "x_ai",
  openai: "openai",
  anthropic: "anthropic",
  cohere: "cohere",
  deepseek: "deepseek",
  groq: "groq",
  perplexity: "perplexity",
};

/** The AI SDK's labels go on to name an API, as in `openai.chat`. */
function providerName(label: string): string {
  const parts = `${label.toLowerCase()}.`;
  return Object.entries(PROVIDERS).find(([start]) => parts.startsWith(`${start}.`))?.[1] ?? label;
}

function endpointAttributes(endpoint: string): Attributes {
  if (endpoint === "") return {};
  if (!endpoint.includes("://") || !URL.canParse(endpoint)) return { "gen_ai.provider.name": providerName(endpoint) };
  const url = new URL(endpoint);
  const port = url.port || DEFAULT_PORTS[url.protocol];
  return { "server.address": url.hostname, ...(port && { "server.port": Number(port) }) };
}

export function modelAttributes({ model, endpoint }: ProfileKey): Attributes {
  return { "gen_ai.request.model": model, ...endpointAttributes(endpoint) };
}

/** For counters: nothing that differs from one conversation to the next. */
export function toolAttributes(event: CoachEvent): Attributes {
  const tool = event.type === "rule" ? null : event.tool;
  return { ...modelAttributes(event), ...(tool !== null && { "gen_ai.tool.name": tool }) };
}

export function spanEventAttributes(event: CoachEvent): Attributes {
  const about = toolAttributes(event);
  if (event.type === "rule") return { ...about, "toolcoach.mode": event.mode, "toolcoach.rule.change": event.change };
  // Not gen_ai.conversation.id: this is a hash, which would not match the id on the host's own spans.
  const call = { ...about, "toolcoach.conversation": event.conversation, "toolcoach.fingerprint": event.fingerprint };
  if (event.type === "stuck") return { ...call, "toolcoach.bounce.count": event.bounces };
  const modes = event.repairs.map(({ mode }) => mode);
  const paths = (event.type === "bounce" ? event.faults : event.repairs).map(({ path }) => path);
  const judged = { ...call, "toolcoach.modes": modes, "toolcoach.paths": paths };
  return event.type === "bounce" ? { ...judged, "toolcoach.bounce.reason": event.reason } : judged;
}
