import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Load, STREAMS, type Traffic } from "./load.js";
import { type Server, startServer } from "./processes.js";
import { Conversation } from "./workload.js";

const TARGET_RATIO = 0.7;
/** Memory is flat when the heap's second half grows by no more than this share. */
const TARGET_GROWTH = 0.1;
const ROUND_REQUESTS = 11 * STREAMS;
const WARM_UP_REQUESTS = 4 * ROUND_REQUESTS;
const MEMORY_SAMPLES = 10;

/** The target is for conversations that go on. The fresh cases show what the gateway costs without its cache. */
const CASES: Record<string, Traffic> = {
  "An event every 20 ms": { gapMs: 20 },
  "An event every 2 ms": { gapMs: 2 },
  "Each reply in one write": { gapMs: 0 },
  "An event every 2 ms, and every history new": { gapMs: 2, fresh: true },
  "Each reply in one write, and every history new": { gapMs: 0, fresh: true },
};

const { values: flags } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    requests: { type: "string", default: "50000" },
    check: { type: "boolean", default: false },
  },
});

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const megabytes = (bytes: number) => (bytes / 1e6).toFixed(0).padStart(5);

interface Contender {
  readonly name: string;
  readonly server: Server;
  readonly load: Load;
}

async function round({ server, load }: Contender, traffic: Traffic): Promise<{ rate: number; cpuMs: number }> {
  const before = await server.usage();
  const seconds = await load.run(ROUND_REQUESTS, traffic);
  return { rate: ROUND_REQUESTS / seconds, cpuMs: ((await server.usage()).cpuMs - before.cpuMs) / ROUND_REQUESTS };
}

/** The servers take turns, so that a busy moment on the machine hits them all. */
async function throughput(gateway: Server, baselines: Record<string, Server>): Promise<boolean> {
  const contenders = Object.entries({ gateway, ...baselines }).map(([name, server]) => ({
    name,
    server,
    load: new Load(server.url),
  }));
  for (const { load } of contenders) await load.run(WARM_UP_REQUESTS, { gapMs: 2 });
  let met = true;
  for (const [title, traffic] of Object.entries(CASES)) {
    const tallies = contenders.map((contender) => ({ contender, rates: [] as number[], costs: [] as number[] }));
    for (let count = 0; count < Number(flags.rounds); count++) {
      for (const { contender, rates, costs } of tallies) {
        const { rate, cpuMs } = await round(contender, traffic);
        rates.push(rate);
        costs.push(cpuMs);
      }
    }

    console.log(`\n${title}`);
    const gatewayRates = tallies[0]?.rates ?? [];
    for (const { contender, rates, costs } of tallies) {
      const ratio = median(rates.map((rate, index) => (gatewayRates[index] ?? 0) / rate));
      const figures = `${median(rates).toFixed(0).padStart(5)} requests/s, ${median(costs).toFixed(2)} ms of CPU each`;
      const target = traffic.fresh ? "not checked" : `target ${TARGET_RATIO}x`;
      const verdict = rates === gatewayRates ? "" : `; the gateway has ${ratio.toFixed(2)}x (${target})`;
      console.log(`  ${contender.name.padEnd(12)} ${figures}${verdict}`);
      if (!traffic.fresh) met &&= ratio >= TARGET_RATIO;
    }
  }
  if (contenders[0]?.load.repaired === 0)
    throw new Error("The gateway repaired nothing, so it was not measured at work.");
  return met;
}

async function memory(gateway: Server): Promise<boolean> {
  const load = new Load(gateway.url);
  const step = Math.ceil(Number(flags.requests) / MEMORY_SAMPLES);
  const heaps: number[] = [];
  console.log("\nRequests  heap MB  resident MB (after a collection)");
  for (let sample = 1; sample <= MEMORY_SAMPLES; sample++) {
    await load.run(step, { gapMs: 0 });
    const { heapBytes, rssBytes } = await gateway.usage(true);
    heaps.push(heapBytes);
    console.log(`${String(sample * step).padStart(8)}  ${megabytes(heapBytes)}  ${megabytes(rssBytes)}`);
  }
  const half = MEMORY_SAMPLES / 2;
  const growth = Math.max(...heaps.slice(half)) / Math.max(...heaps.slice(0, half)) - 1;
  console.log(
    `Peak heap, second half against first: ${(growth * 100).toFixed(1)}% (target at most ${TARGET_GROWTH * 100}%)`,
  );
  return growth <= TARGET_GROWTH;
}

const folder = mkdtempSync(join(tmpdir(), "toolcoach-bench-"));
const servers: Server[] = [];
async function start(program: string, args?: string[]): Promise<Server> {
  const server = await startServer(program, args);
  servers.push(server);
  return server;
}

try {
  const { url } = await start("upstream.ts");
  const serve = (store: string) =>
    start("../../dist/cli.js", ["serve", "--upstream", url, "--port", "0", "--store", join(folder, store)]);
  const size = new Conversation().request().length;
  console.log(
    `Node ${process.version}, ${cpus().length} cores, ${STREAMS} streams, 90 to 110 messages, from ${(size / 1000).toFixed(0)} KB a request`,
  );
  const fast =
    Number(flags.rounds) === 0 ||
    (await throughput(await serve("throughput"), {
      "Hono's proxy": await start("hono-proxy.ts", [url]),
      "piped proxy": await start("piped-proxy.ts", [url]),
    }));
  const flat = Number(flags.requests) === 0 || (await memory(await serve("memory")));
  if (flags.check && !(fast && flat)) process.exitCode = 1;
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true, force: true });
}
