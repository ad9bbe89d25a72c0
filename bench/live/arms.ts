import { cp, mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Complete, chatClient } from "./chat.js";
import { startGateway } from "./gateway.js";
import { type Exchange, type PlayedTask, play, type Sampling } from "./play.js";
import type { Relay } from "./relay.js";
import type { Conversation } from "./tasks.js";

/** Each arm adds one thing to the arm before it. */
export const ARMS = ["bare", "repair", "notes", "rules"] as const;
export type Arm = (typeof ARMS)[number];

export const MODES = ["native", "tags", "protocol"] as const;
export type Mode = (typeof MODES)[number];

export interface Rig {
  readonly model: Complete;
  readonly mode: Mode;
  readonly sampling: Sampling;
  readonly relay: Relay;
  /** A folder that lasts for one run. */
  readonly scratch: string;
  /** The store in which rules are learnt. */
  readonly learnt: string;
}

async function playWith(rig: Rig, conversation: Conversation, arm: Arm, learning: boolean): Promise<PlayedTask[]> {
  const exchanges: Exchange[] = [];
  const take = () => exchanges.splice(0);
  const watched: Complete = async (request) => {
    const completion = await rig.model(request);
    exchanges.push({ request, completion });
    return completion;
  };
  // Only the gateway speaks the text protocol, so there the bare arm goes through it too: no repair, but our bounces.
  if (arm === "bare" && rig.mode !== "protocol") return play(conversation, watched, take, rig.sampling);

  const scratch = await mkdtemp(join(rig.scratch, "gateway-"));
  const store = learning ? rig.learnt : join(scratch, "store");
  // A copy, so that nothing is learnt from the tasks that are measured.
  if (arm === "rules") await cp(rig.learnt, store, { recursive: true });
  const options = {
    repair: arm !== "bare",
    notes: arm === "notes" || arm === "rules",
    rules: arm === "rules",
    textCalls: rig.mode === "protocol" ? "protocol" : "extract",
    policy: { holdout: 0 },
  } as const;
  const gateway = await startGateway({ upstream: rig.relay.mount(watched), store, scratch, options });
  try {
    return await play(conversation, chatClient(gateway.url), take, rig.sampling);
  } finally {
    await gateway.stop();
    await rm(scratch, { recursive: true });
  }
}

export const playArm = (rig: Rig, conversation: Conversation, arm: Arm) => playWith(rig, conversation, arm, false);

/** Nothing is taught while learning, so the rules do not depend on the order in which conversations end. */
export const learnFrom = (rig: Rig, conversation: Conversation) => playWith(rig, conversation, "repair", true);
