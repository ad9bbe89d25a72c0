import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { Load, STREAMS } from "./load.js";
import { type Server, startServer } from "./processes.js";
import { Conversation } from "./workload.js";

const TARGET_RATIO = 0.7;
/** Memory is flat when the heap's second half grows by no more than this share. */
const TARGET_GROWTH = 0.1;
const ROUND_REQUESTS = 11 * STREAMS;
const WARM_UP_REQUESTS = 4 * ROUND_REQUESTS;
const MEMORY_SAMPLES = 10;
const PACES = { "an event every 2 ms": "", "each reply in one write": "?burst" };

const { values: flags } = parseArgs({
  options: {
    rounds: { type: "string", default: "5" },
    requests: { type: "string", default: "50000" },
    check: { type: "boolean", default: false },
  },
});

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
const megabytes = (bytes: number) => (bytes / 1e6).toFixed(0).padStart(5);

async function round(server: Server, load: Load, query: string): Promise<{ rate: number; cpuMs: number }> {
  const before = await server.usage();
  const seconds = await load.run(ROUND_REQUESTS, query);
  return { rate: ROUND_REQUESTS / seconds, cpuMs: ((await server.usage()).cpuMs - before.cpuMs) / ROUND_REQUESTS };
}

/** The two take turns, so that a busy moment on the machine hits both. */
async function throughput(plain: Server, gateway: Server): Promise<boolean> {
  const [plainLoad, gatewayLoad] = [new Load(plain.url), new Load(gateway.url)];
  await Promise.all([plainLoad, gatewayLoad].map((load) => load.run(WARM_UP_REQUESTS, "")));
  let met = true;
  for (const [pace, query] of Object.entries(PACES)) {
    const pairs = [];
    for (let count = 0; count < Number(flags.rounds); count++) {
      pairs.push({ plain: await round(plain, plainLoad, query), gateway: await round(gateway, gatewayLoad, query) });
    }

    const ratio = median(pairs.map((pair) => pair.gateway.rate / pair.plain.rate));
    console.log(`\nUpstream sends ${pace}: ${ratio.toFixed(2)}x (target ${TARGET_RATIO}x)`);
    for (const name of ["plain", "gateway"] as const) {
      const [rate, cpuMs] = [
        median(pairs.map((pair) => pair[name].rate)),
        median(pairs.map((pair) => pair[name].cpuMs)),
      ];
      console.log(`  ${name.padEnd(8)} ${rate.toFixed(0).padStart(5)} requests/s, ${cpuMs.toFixed(2)} ms of CPU each`);
    }
    met &&= ratio >= TARGET_RATIO;
  }
  if (gatewayLoad.repaired === 0) throw new Error("The gateway repaired nothing, so it was not measured at work.");
  return met;
}

async function memory(gateway: Server): Promise<boolean> {
  const load = new Load(gateway.url);
  const step = Math.ceil(Number(flags.requests) / MEMORY_SAMPLES);
  const heaps: number[] = [];
  console.log("\nRequests  heap MB  resident MB (after a collection)");
  for (let sample = 1; sample <= MEMORY_SAMPLES; sample++) {
    await load.run(step, PACES["each reply in one write"]);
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
    Number(flags.rounds) === 0 || (await throughput(await start("plain-proxy.ts", [url]), await serve("throughput")));
  const flat = Number(flags.requests) === 0 || (await memory(await serve("memory")));
  if (flags.check && !(fast && flat)) process.exitCode = 1;
} finally {
  await Promise.all(servers.map((server) => server.stop()));
  rmSync(folder, { recursive: true, force: true });
}
