import { AsyncLocalStorage } from "node:async_hooks";
import { context, ROOT_CONTEXT } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { instrumentCoach } from "toolcoach/otel";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLEAN, coaching, INVALID, REPAIRABLE, TOOLS } from "../store/helpers.js";

class OnDemandReader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

function metering() {
  const reader = new OnDemandReader();
  async function pointsOf(name) {
    const metrics = (await reader.collect()).resourceMetrics.scopeMetrics.flatMap((scope) => scope.metrics);
    const points = metrics.find(({ descriptor }) => descriptor.name === name)?.dataPoints ?? [];
    return points.map(({ value, attributes }) => ({ value, ...attributes }));
  }
  return { meterProvider: new MeterProvider({ readers: [reader] }), pointsOf };
}

function tracing() {
  const storage = new AsyncLocalStorage();
  context.setGlobalContextManager({
    active: () => storage.getStore() ?? ROOT_CONTEXT,
    with: (active, work, self, ...rest) => storage.run(active, () => work.apply(self, rest)),
    disable: () => storage.disable(),
  });
  onTestFinished(() => context.disable());
  const exporter = new InMemorySpanExporter();
  const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
  return { tracer: provider.getTracer("test"), exporter };
}

describe("toolcoach/otel", () => {
  it("counts calls, repairs, bounces and rule changes", async () => {
    const { meterProvider, pointsOf } = metering();
    const endpoint = "https://user:key@models.example/v1";
    const { coach, chat } = await coaching({}, { endpoint });
    instrumentCoach(coach, { meterProvider });
    for (const [call, times] of [
      [CLEAN, 7],
      [REPAIRABLE, 4],
      [INVALID, 1],
    ]) {
      for (let n = 0; n < times; n++) chat.prepare(call);
    }
    await coach.conversation({ model: "small", tools: TOOLS, endpoint });

    const model = { "gen_ai.request.model": "small", "server.address": "models.example", "server.port": 443 };
    const tool = { ...model, "gen_ai.tool.name": "read" };
    const mode = { "toolcoach.mode": "numberFromString" };
    expect(await pointsOf("toolcoach.calls")).toEqual([
      { value: 7, ...model, "toolcoach.outcome": "clean" },
      { value: 4, ...model, "toolcoach.outcome": "repaired" },
      { value: 1, ...model, "toolcoach.outcome": "bounced" },
    ]);
    expect(await pointsOf("toolcoach.repairs")).toEqual([{ value: 4, ...tool, ...mode }]);
    expect(await pointsOf("toolcoach.bounces")).toEqual([{ value: 1, ...tool, "toolcoach.bounce.reason": "invalid" }]);
    expect(await pointsOf("toolcoach.rule.changes")).toEqual([
      { value: 1, ...model, ...mode, "toolcoach.rule.change": "graduated" },
    ]);
  });

  it("adds up coaches that serve one model, and does not fall when one stops", async () => {
    const { meterProvider, pointsOf } = metering();
    const both = [await coaching({}, { endpoint: "groq" }), await coaching({}, { endpoint: "groq" })];
    const [stop] = both.map(({ coach }) => instrumentCoach(coach, { meterProvider }));
    for (const { chat } of both) chat.prepare(CLEAN);
    stop();
    for (const { chat } of both) for (const call of [CLEAN, INVALID]) chat.prepare(call);
    expect((await pointsOf("toolcoach.calls"))[0]).toMatchObject({ value: 3, "gen_ai.provider.name": "groq" });
    expect(await pointsOf("toolcoach.bounces")).toMatchObject([{ value: 1 }]);
  });

  it.each([
    ["openai.chat", "openai"],
    ["Anthropic", "anthropic"],
    ["google.generative-ai", "gcp.gemini"],
    ["google.vertex.chat", "gcp.vertex_ai"],
    ["amazon-bedrock", "aws.bedrock"],
    ["azure.responses", "azure.ai.openai"],
    ["azure.ai.inference", "azure.ai.inference"],
    ["mistral.chat", "mistral_ai"],
    ["xai.chat", "x_ai"],
    ["openai-proxy.chat", "openai-proxy.chat"],
  ])("names the provider of %s as %s", async (endpoint, name) => {
    const { meterProvider, pointsOf } = metering();
    const { coach, chat } = await coaching({}, { endpoint });
    instrumentCoach(coach, { meterProvider });
    chat.prepare(CLEAN);
    expect((await pointsOf("toolcoach.calls"))[0]["gen_ai.provider.name"]).toBe(name);
  });

  it("adds events to the span in which the call was judged, though its tool has not run", async () => {
    const { tracer, exporter } = tracing();
    const { coach, chat } = await coaching({ onEvent: undefined });
    instrumentCoach(coach);
    tracer.startActiveSpan("chat small", (span) => {
      for (const call of [CLEAN, REPAIRABLE, INVALID]) chat.prepare(call);
      span.end();
    });

    const about = { "gen_ai.request.model": "small", "gen_ai.tool.name": "read" };
    expect(exporter.getFinishedSpans()[0].events).toMatchObject([
      {
        name: "toolcoach.repair",
        attributes: { ...about, "toolcoach.modes": ["numberFromString"], "toolcoach.paths": ["/limit"] },
      },
      { name: "toolcoach.bounce", attributes: { ...about, "toolcoach.bounce.reason": "invalid" } },
    ]);
  });
});
