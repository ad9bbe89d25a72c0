import type { Command } from "commander";
import { type CoachFlags, withCoachFlags } from "../shared/flags.js";
import { wholeNumber } from "../shared/whole-number.js";

interface ProbeFlags extends CoachFlags {
  readonly upstream: string;
  readonly model: string;
  readonly timeout: number;
  readonly reset?: boolean;
  readonly json?: boolean;
}

export function addProbe(program: Command): void {
  withCoachFlags(program.command("probe"))
    .description("find out how a model calls tools, and store the verdict")
    .requiredOption("--upstream <url>", "the base URL of a Chat Completions API; its key goes in TOOLCOACH_API_KEY")
    .requiredOption("--model <name>", "the model's name on that server")
    .option("--timeout <seconds>", "how long to wait for each answer", wholeNumber(1, 300), 120)
    .option("--reset", "clear the stored verdict, and send no request")
    .option("--json", "print the verdict and the trials as JSON")
    .action(async (flags: ProbeFlags) => {
      const [{ openCoach }, { internalsOf }, { parseUpstream }, { probe }, { describeTrial, describeVerdict }] =
        await Promise.all([
          import("../shared/open-coach.js"),
          import("../../coach/create-coach.js"),
          import("../../adapters/gateway/upstream.js"),
          import("../../probe/index.js"),
          import("../../probe/describe.js"),
        ]);
      const { model, timeout: timeoutSeconds } = flags;
      const url = parseUpstream(flags.upstream);
      const address = { model, endpoint: url.origin };
      const apiKey = process.env.TOOLCOACH_API_KEY?.trim();
      const coach = await openCoach(flags);
      try {
        const { verdict, trials } = flags.reset
          ? { verdict: undefined, trials: [] }
          : await probe({ url, model, apiKey, timeoutSeconds }, (trial) => console.error(describeTrial(trial)));
        await internalsOf(coach).setProbe(address, verdict);
        if (flags.json) console.log(JSON.stringify({ ...address, verdict: verdict ?? null, trials }, null, 2));
        else console.log(`${model} at ${url.origin} ${describeVerdict(verdict)}`);
      } finally {
        await coach.close();
      }
    });
}
