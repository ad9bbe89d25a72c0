import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { agentRunBy, type Launch, launchAnyProgram, modelNamedIn } from "../../agents/index.js";
import { internalsOf } from "../../coach/create-coach.js";
import type { GatewayFlags } from "../shared/gateway-flags.js";
import { type OpenGateway, openGateway } from "../shared/open-gateway.js";
import { printWarning } from "../shared/open-store.js";
import { runInForeground } from "./foreground.js";
import { chooseModels } from "./models.js";
import { RunSummary } from "./summary.js";

export interface RunFlags extends GatewayFlags {
  readonly model?: string;
}

const LOOPBACK = { bind: "127.0.0.1", port: 0, ownHosts: [] };

/** Many programs would send even a request for loopback to a proxy. */
function pastProxy(env: NodeJS.ProcessEnv): Launch["env"] {
  const exempt = env.no_proxy || env.NO_PROXY;
  if (exempt === "*" || !Object.keys(env).some((name) => /^(?:https?|all)_proxy$/i.test(name))) return {};
  const withGateway = (list = "") => [list, LOOPBACK.bind].filter(Boolean).join(",");
  return { no_proxy: withGateway(exempt), NO_PROXY: withGateway(env.NO_PROXY || exempt) };
}

async function launchOf(argv: string[], flags: RunFlags, gateway: OpenGateway, folder: string): Promise<Launch> {
  const [command = "", ...args] = argv;
  const { env } = process;
  const connection = {
    url: gateway.url,
    origin: new URL(gateway.url).origin,
    upstreams: gateway.upstreams.map(String),
    key: env.TOOLCOACH_API_KEY || undefined,
  };
  const agent = agentRunBy(command);
  if (!agent) return launchAnyProgram(connection, flags.model);
  return agent.launch({
    ...connection,
    ...(await chooseModels(connection, flags.model, modelNamedIn(agent, args))),
    env,
    writeFile(name, text) {
      writeFileSync(join(folder, name), text);
      return join(folder, name);
    },
  });
}

/** Resolves to the program's exit code. Nothing is printed while it has the terminal. */
export async function runThroughGateway(argv: string[], flags: RunFlags): Promise<number> {
  const [command = "", ...args] = argv;
  const warnings = new Set<string>();
  const summary = new RunSummary();
  const gateway = await openGateway(
    flags,
    { ...LOOPBACK, onReport: (report) => summary.addRequest(report) },
    { onWarning: (message) => warnings.add(message) },
  );
  internalsOf(gateway.coach).telemetry.watch((event) => summary.addEvent(event));
  const folder = mkdtempSync(join(tmpdir(), "toolcoach-run-"));
  let code: number;
  try {
    const launch = await launchOf(argv, flags, gateway, folder);
    code = await runInForeground(command, [...(launch.args ?? []), ...args], {
      ...pastProxy(process.env),
      ...launch.env,
    });
  } finally {
    rmSync(folder, { recursive: true, force: true });
    await gateway.close();
    for (const warning of warnings) printWarning(warning);
  }
  console.error(String(summary));
  return code;
}
