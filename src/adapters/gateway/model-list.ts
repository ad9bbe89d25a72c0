import { UpstreamError } from "../../wire/errors.js";
import { type Json, parseRecord, records, string } from "../../wire/json.js";
import { readBody } from "../fetch/body.js";
import { type HttpResponse, isOk } from "../fetch/response.js";
import { type Upstream, upstreamFor } from "./routing.js";

/** One server that is down must not hold up the others' lists. */
export const LIST_TIMEOUT_MS = 5000;

/** The field of each list that holds the models, and the field of a model that holds its name. */
const LISTS = new Map([
  ["/v1/models", ["data", "id"] as const],
  ["/api/tags", ["models", "name"] as const],
]);

async function listIn(response: HttpResponse): Promise<Json | undefined> {
  const body = await readBody(response.body);
  return isOk(response) ? parseRecord(String(body)) : undefined;
}

/** Of each upstream's models, those that are routed to it. Undefined for a path that is no list of models. */
export async function mergedModelList(
  path: string,
  upstreams: readonly Upstream[],
  ask: (upstream: Upstream) => Promise<HttpResponse>,
): Promise<Response | undefined> {
  const [field, name] = LISTS.get(path) ?? [];
  if (!field || !name) return undefined;
  const answers = await Promise.allSettled(upstreams.map(async (upstream) => listIn(await ask(upstream))));
  const lists = answers.map((answer) => (answer.status === "fulfilled" ? answer.value : undefined));
  if (!lists.some(Boolean)) throw new UpstreamError("No upstream server listed its models.");
  const models = upstreams.flatMap((upstream, index) =>
    records(lists[index]?.[field]).filter((model) => upstreamFor(string(model[name]), upstreams) === upstream),
  );
  return Response.json({ object: "list", [field]: models });
}
