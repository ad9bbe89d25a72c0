import { createCoach } from "toolcoach";
import { fileStore } from "../../store/file/index.js";
import { batchOf, dayOf, emptyProfile, mergeRow, nameOf } from "../../store/index.js";
import { DAY, tools } from "../coach/helpers.js";
import { temporaryFolder } from "../store/helpers.js";
import { startCommand } from "../store/processes.js";

export const daysAgo = (days) => Date.now() - days * DAY;
export const times = (count, call) => Array(count).fill(call);

/** A store in a temporary folder, on the real clock, which the command shares. */
export function workshop() {
  const store = temporaryFolder();

  async function withCoach(options, use) {
    const coach = createCoach({ store, host: "test", eventLog: false, ...options });
    try {
      return await use(coach);
    } finally {
      await coach.close();
    }
  }

  return {
    store,
    withCoach,
    run: (...words) => startCommand([...words, "--store", store]).ended,
    health: () => withCoach({}, (coach) => coach.health()),
    prompt: (model) => withCoach({}, async (coach) => (await coach.conversation({ model, tools })).systemPrompt("")),

    /** One conversation, whose tools answer through `run`. Returns what the model got back. */
    record: (model, calls, { at = Date.now(), run = () => "done", options = {}, ...conversation } = {}) =>
      withCoach({ now: () => at, ...options }, async (coach) => {
        const execute = (await coach.conversation({ model, tools, ...conversation })).wrap(run);
        const results = [];
        for (const call of calls) results.push(await execute(call.name, call.arguments).catch(String));
        return results;
      }),

    /** Writes totals directly, for what only an adapter counts and for stores too large to record. */
    async seed(totalsByModel) {
      const at = Date.now();
      const deltas = Object.entries(totalsByModel).map(([model, totals]) => {
        const delta = emptyProfile({ host: "test", endpoint: "", model });
        mergeRow(delta, nameOf("total", []), { ...totals, at });
        mergeRow(delta, nameOf("day", [String(dayOf(at))]), totals);
        return delta;
      });
      await fileStore(store).write(batchOf(at, deltas));
    },
  };
}

export const HOSTILE_MODEL = '\u001b]0;title\u0007\u009b31m<img src=x onerror="document.title=1">\u202e\nfake line';
export const HOSTILE_TOOL = "\u001b[2J</svg><script>document.title=2</script>";

/** Gives the hostile names a rule, a bounce and a jump, so that they appear in every part of a report. */
export async function recordHostileNames({ record }) {
  const properties = { "\u001b[1m<b>": { type: "integer" } };
  const conversation = { tools: [{ name: HOSTILE_TOOL, inputSchema: { type: "object", properties } }] };
  const call = (value) => ({ name: HOSTILE_TOOL, arguments: { "\u001b[1m<b>": value } });
  await record(HOSTILE_MODEL, times(100, call(1)), { ...conversation, at: daysAgo(10) });
  await record(HOSTILE_MODEL, [...times(20, call("1")), ...times(20, call("x"))], conversation);
}
