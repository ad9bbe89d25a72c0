import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Load, STREAMS } from "./load.js";
import { type Server, startServer } from "./processes.js";
import { Conversation } from "./workload.js";

const TARGET_RATIO = 0.95;
/** Memory is flat when the heap's second half grows by no more than this share. */
const TARGET_GROWTH = 0.1;
const ROUND_REQUESTS = 11 * STREAMS;
const WARM_UP_REQUESTS = 4 * ROUND_REQUESTS;
const MEMORY_SAMPLES = 10;

/** Between a reply's events: a model that writes 50 tokens a second. */
const MODEL_GAP_MS = 20;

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
  readonly server: Server;
  readonly load: Load;
}

async function round({ server, load }: Contender, gapMs: number): Promise<{ rate: number; cpuMs: number }> {
  const before = await server.usage();
  const seconds = await load.run(ROUND_REQUESTS, gapMs);
  return { rate: ROUND_REQUESTS / seconds, cpuMs: ((await server.usage()).cpuMs - before.cpuMs) / ROUND_REQUESTS };
}

/** The servers take turns, so that a busy moment on the machine hits both. Returns the gateway's share of the proxy's rate. */
async function compare(title: string, gateway: Contender, proxy: Contender, gapMs: number): Promise<number> {
  const rounds = [];
  for (let count = 0; count < Number(flags.rounds); count++) {
    rounds.push({ gateway: await round(gateway, gapMs), "piped proxy": await round(proxy, gapMs) });
  }
  const ratio = median(rounds.map((each) => each.gateway.rate / each["piped proxy"].rate));
  console.log(`\n${title}: ${ratio.toFixed(3)}x`);
  for (const name of ["gateway", "piped proxy"] as const) {
    const rate = median(rounds.map((each) => each[name].rate));
    const cpuMs = median(rounds.map((each) => each[name].cpuMs));
    console.log(`  ${name.padEnd(12)} ${rate.toFixed(0).padStart(5)} requests/s, ${cpuMs.toFixed(2)} ms of CPU each`);
  }
  return ratio;
}

async function throughput(gatewayServer: Server, proxyServer: Server): Promise<boolean> {
  const gateway = { server: gatewayServer, load: new Load(gatewayServer.url) };
  const proxy = { server: proxyServer, load: new Load(proxyServer.url) };
  for (const { load } of [gateway, proxy]) await load.run(WARM_UP_REQUESTS, 2);
  const ratio = await compare(`At a model's pace (target ${TARGET_RATIO}x)`, gateway, proxy, MODEL_GAP_MS);
  await compare("With each reply in one write (no target)", gateway, proxy, 0);
  if (gateway.load.repaired === 0) throw new Error("The gateway repaired nothing, so it was not measured at work.");
  return ratio >= TARGET_RATIO;
}

async function memory(gateway: Server): Promise<boolean> {
  const load = new Load(gateway.url);
  const step = Math.ceil(Number(flags.requests) / MEMORY_SAMPLES);
  const heaps: number[] = [];
  console.log("\nRequests  heap MB  resident MB (after a collection)");
  for (let sample = 1; sample <= MEMORY_SAMPLES; sample++) {
    await load.run(step, 0);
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
    start("../../dist/cli.js", ["serve", "--upstream", url, "--port", "0", "--marker", "--store", join(folder, store)]);
  const size = new Conversation().request().length;
  console.log(
    `Node ${process.version}, ${cpus().length} cores, ${STREAMS} streams, 90 to 110 messages, from ${(size / 1000).toFixed(0)} KB a request`,
  );
  const fast =
    Number(flags.rounds) === 0 || (await throughput(await serve("throughput"), await start("piped-proxy.ts", [url])));
  const flat = Number(flags.requests) === 0 || (await memory(await serve("memory")));
  if (flags.check && !(fast && flat)) process.exitCode = 1;
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true, force: true });
}
