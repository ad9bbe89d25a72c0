import { cp, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { openGateway } from "../../src/cli/shared/open-gateway.js";
import type { CoachOptions } from "../../src/index.js";

/** One way from the agent to the relay. It lends its base URL for as long as `use` takes. */
export interface Arm {
  readonly name: string;
  serve<T>(use: (url: string) => Promise<T>): Promise<T>;
}

export interface GatewaySetup {
  readonly upstream: string;
  /** The store that the learning jobs fill. */
  readonly store: string;
  readonly scratch: string;
}

const OPTIONS = {
  repair: { notes: false, rules: false },
  lessons: { policy: { holdout: 0 } },
} satisfies Record<string, CoachOptions>;

/** The gateway of `toolcoach serve`, in this process, since the evaluation starts hundreds. */
async function withGateway<T>(upstream: string, options: CoachOptions, use: (url: string) => Promise<T>): Promise<T> {
  const serving = { bind: "127.0.0.1", port: 0, ownHosts: [], onReport: () => {} };
  const gateway = await openGateway({ upstream, timeout: 3600 }, serving, options);
  try {
    return await use(gateway.url);
  } finally {
    await gateway.close();
  }
}

export const urlArm = (name: string, url: string): Arm => ({ name, serve: (use) => use(url) });

/** Each run gets a gateway and a copy of the store to itself, so nothing is learnt from the jobs that are measured. */
export const gatewayArm = (name: keyof typeof OPTIONS, setup: GatewaySetup): Arm => ({
  name,
  async serve(use) {
    const store = join(await mkdtemp(join(setup.scratch, "gateway-")), "store");
    await cp(setup.store, store, { recursive: true });
    return withGateway(setup.upstream, { ...OPTIONS[name], store }, use);
  },
});

/** Counts faults and teaches nothing, so that the lessons do not depend on the order in which jobs end. */
export const learningArm = ({ upstream, store }: GatewaySetup): Arm => ({
  name: "learning",
  serve: (use) => withGateway(upstream, { ...OPTIONS.repair, store }, use),
});
