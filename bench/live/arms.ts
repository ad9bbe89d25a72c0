import { cp, mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { withGateway } from "./gateway.js";

/** One way from the agent to the relay. It lends its base URL for one run of one job. */
export interface Arm {
  readonly name: string;
  serve<T>(use: (url: string) => Promise<T>): Promise<T>;
}

export interface GatewayArmSetup {
  readonly cli: string;
  readonly upstream: string;
  /** The store that the learning jobs filled. */
  readonly learnt: string;
  readonly scratch: string;
}

export const GATEWAY_CONFIGS = {
  repair: { notes: false, rules: false },
  lessons: { policy: { holdout: 0 } },
};

export const urlArm = (name: string, url: string): Arm => ({ name, serve: (use) => use(url) });

/** Each run gets a gateway and a copy of the store to itself, so nothing is learnt from the jobs that are measured. */
export const gatewayArm = (name: keyof typeof GATEWAY_CONFIGS, setup: GatewayArmSetup): Arm => ({
  name,
  async serve(use) {
    const store = join(await mkdtemp(join(setup.scratch, "gateway-")), "store");
    await cp(setup.learnt, store, { recursive: true });
    return withGateway({ ...setup, store, config: GATEWAY_CONFIGS[name] }, use);
  },
});

/** Counts faults and teaches nothing, so that the lessons do not depend on the order in which jobs end. */
export const learningArm = (setup: GatewayArmSetup): Arm => ({
  name: "learning",
  serve: (use) => withGateway({ ...setup, store: setup.learnt, config: GATEWAY_CONFIGS.repair }, use),
});
