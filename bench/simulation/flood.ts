import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { parseArgs } from "node:util";
import { type Coach, createCoach } from "toolcoach";
import { redisStore } from "toolcoach/redis";

// Floods a coach with distinct names. Run it with a capped heap: memory that is not bounded then ends the process.

const inputSchema = { type: "object", properties: { limit: { type: "integer" } } };
const read = { name: "read", inputSchema };
const quoted = (name: string) => ({ name, arguments: '{"limit":"5"}' });
const STEP = 100;
const REPORTS = 4;

/** Each makes one faulty call for each name. */
const FLOODS: Record<string, (coach: Coach, names: string[]) => Promise<void>> = {
  async ids(coach, names) {
    for (const id of names) (await coach.conversation({ model: "m", tools: [read], id })).prepare(quoted("read"));
  },
  async tools(coach, names) {
    const tools = names.map((name) => ({ name, inputSchema }));
    const chat = await coach.conversation({ model: "m", tools, id: "one" });
    for (const name of names) chat.prepare(quoted(name));
  },
  async unknown(coach, names) {
    const chat = await coach.conversation({ model: "m", tools: [read], id: "one" });
    for (const name of names) chat.prepare(quoted(name));
  },
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "1000000" }, redis: { type: "string" } },
});
const [kind = ""] = positionals;
const flood = FLOODS[kind];
if (!flood) throw new Error(`Name a flood: ${Object.keys(FLOODS).join(", ")}.`);

const folder = mkdtempSync(join(tmpdir(), "toolcoach-flood-"));
const coach = createCoach({ store: values.redis ? redisStore(values.redis, { prefix: "toolcoach-flood:" }) : folder });
const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;

function folderSize(): number {
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" });
  return files.reduce((sum, file) => sum + statSync(join(folder, file)).size, 0);
}

try {
  let sent = 0;
  for (let report = 1; report <= REPORTS; report++) {
    for (; sent < (Number(values.count) * report) / REPORTS; sent += STEP) {
      const names = Array.from({ length: STEP }, (_, index) => `name_${sent + index}`);
      await flood(coach, names);
      await setImmediate();
    }
    const counted = (await coach.health()).models[0]?.calls;
    if (counted !== sent) process.exitCode = 1;
    const stored = values.redis ? "" : `, folder ${megabytes(folderSize())}`;
    const peak = megabytes(process.resourceUsage().maxRSS * 1024);
    console.log(`${kind}: ${sent} sent, ${counted} counted, peak resident memory ${peak}${stored}`);
  }
} finally {
  await coach.close();
  rmSync(folder, { recursive: true });
}
