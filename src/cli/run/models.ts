import { neutralise } from "../../../prompts/neutralise.js";
import type { Connection, ModelChoice, ServedModel } from "../../agents/index.js";
import { listed } from "../../health/words.js";
import { record, records, string } from "../../wire/json.js";

const LIST_TIMEOUT_MS = 10_000;
/** A server's name goes into an agent's arguments and settings, where a dash starts a flag and braces are expanded. */
const PLAIN_NAME = /^(?!-)[^{}\p{C}]+$/u;

function modelsIn(list: unknown): ServedModel[] {
  return records(record(list).data)
    .map((model) => ({
      id: string(model.id),
      // As vLLM and SGLang, OpenRouter, and llama.cpp name it.
      contextWindow: Number(model.max_model_len ?? model.context_length ?? record(model.meta).n_ctx) || undefined,
    }))
    .filter(({ id }) => PLAIN_NAME.test(id));
}

/** The server's models, or why it gave none. */
async function listModels({ url, key }: Connection): Promise<ServedModel[] | string> {
  const headers = key ? { authorization: `Bearer ${key}` } : undefined;
  const signal = AbortSignal.timeout(LIST_TIMEOUT_MS);
  const response = await fetch(`${url}/models`, { headers, signal, redirect: "manual" }).catch(() => undefined);
  if (!response) return "no answer";
  const body = record(await response.json().catch(() => undefined));
  if (response.ok) return modelsIn(body);
  if (response.status === 401) return "status 401; set TOOLCOACH_API_KEY";
  return neutralise(string(record(body.error).message), 200) || `status ${response.status}`;
}

function whyNoDefault(list: ServedModel[] | string): string {
  if (typeof list === "string") return `The server did not list its models (${list}).`;
  const names = list.map(({ id }) => id);
  return names.length > 0 ? `The server has ${listed(names, 10)}.` : "The server lists no models.";
}

/** With no model named, an agent would use its own default, which may be a hosted one. So that is an error. */
export async function chooseModels(
  connection: Connection,
  flag: string | undefined,
  agentModel: string | undefined,
): Promise<ModelChoice> {
  if (flag && agentModel) throw new Error("A model is named both before and after the --. Keep one of them.");
  const list = await listModels(connection);
  const models = typeof list === "string" ? [] : list;
  if (agentModel) return { models, model: undefined, agentModel };
  const model = flag || (models.length === 1 ? models[0]?.id : undefined);
  if (!model) throw new Error(`${whyNoDefault(list)} Name one with --model, before the --.`);
  return { models: models.some(({ id }) => id === model) ? models : [{ id: model }, ...models], model, agentModel };
}
