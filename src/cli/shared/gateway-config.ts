import { type Static, Type } from "@sinclair/typebox";
import { MAX_RETRIES, RETRY_ENDINGS } from "../../exchange/index.js";

const text = (title: string) => Type.String({ minLength: 1, description: "a string that is not empty", title });
const wholeNumber = (minimum: number, maximum: number, title: string) =>
  Type.Integer({ minimum, maximum, description: `a whole number from ${minimum} to ${maximum}`, title });

const Url = text("The API's base URL");
const Upstream = Type.Union(
  [
    Url,
    Type.Object(
      { url: Url, keyVariable: Type.Optional(text("The variable whose value replaces the client's API key")) },
      { additionalProperties: false },
    ),
  ],
  { description: "a URL, or { url, keyVariable }" },
);

/** The config file's `gateway` section: the flags of `serve` and `run`, and the upstream for each model. */
export const GatewayConfig = Type.Partial(
  Type.Object({
    upstream: text("The base URL for each model that upstreams does not name"),
    upstreams: Type.Record(Type.String(), Upstream, { title: "By model name, in which * stands for any text" }),
    retries: wholeNumber(0, MAX_RETRIES, "Further requests in a turn whose call cannot run"),
    whenRetriesEnd: Type.Union(
      RETRY_ENDINGS.map((ending) => Type.Literal(ending)),
      { description: '"explain" or "host"' },
    ),
    timeout: wholeNumber(1, 86_400, "The seconds for which an upstream may be silent"),
    marker: Type.Boolean({ description: "true or false", title: "Adds a toolcoach field to each repaired call" }),
    record: text("Where to write faulty calls with their values, relative to this file"),
    port: wholeNumber(0, 65_535, "For serve. 0 picks a free port"),
    bind: text("For serve: the address to listen on"),
    allowHost: Type.Array(text("For serve: another name by which clients reach the gateway")),
    model: text("For run: the model that the agent is to use"),
  }),
  { additionalProperties: false, description: "an object" },
);

export type GatewayConfig = Static<typeof GatewayConfig>;
