import { openGateway } from "../../src/cli/shared/open-gateway.js";
import type { CoachOptions } from "../../src/index.js";
import { batchOf, memoryStore, type Store } from "../../store/index.js";

/** One way from the agent to the relay. It lends its base URL for as long as `use` takes. */
export interface Arm {
  readonly name: string;
  serve<T>(use: (url: string) => Promise<T>): Promise<T>;
}

export interface GatewaySetup {
  readonly upstream: string;
  /** What has been learnt so far. */
  readonly store: Store;
  /** Whether the runs add to it. */
  readonly learns: boolean;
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

/** Each run gets its own gateway and a copy of the store as it stands now, so its lessons do not depend on other runs. */
export async function gatewayArm(name: keyof typeof OPTIONS, { upstream, store, learns }: GatewaySetup): Promise<Arm> {
  const profiles = await store.list();
  return {
    name: learns ? "learning" : name,
    async serve(use) {
      const copy = memoryStore();
      await copy.write(batchOf(Date.now(), profiles));
      const write: Store["write"] = async (batch) => {
        await copy.write(batch);
        if (learns) await store.write(batch);
      };
      return withGateway(upstream, { ...OPTIONS[name], store: { ...copy, write } }, use);
    },
  };
}
