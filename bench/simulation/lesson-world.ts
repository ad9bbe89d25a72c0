import { createCoach, memoryStore } from "toolcoach";
import { DAY_MS, seeded } from "./world.js";

const BASE_PROMPT = "You are an agent.";
const CALLS_PER_CONVERSATION = 5;
const CONVERSATIONS_PER_DAY = 50;

const text = { type: "string" };
const object = (properties: object) => ({ type: "object", properties, required: Object.keys(properties) });
const editSchema = object({ path: text, edits: { type: "array", items: object({ oldText: text, newText: text }) } });
const VALID = { path: "a.txt", edits: [{ oldText: "a", newText: "b" }] };
const FAULTY = { path: "a.txt", edits: [{ newText: "b" }] };

/** An example ships for the first, so its lesson has three forms to try. The second only ever gets a sentence. */
export const TOOLS = { "an example": "edit_file", "a sentence": "amend" } as const;

/** Chances in a call. */
export interface Conduct {
  /** Of leaving a required field out, which bounces. */
  readonly bounces: number;
  /** Of a valid call that then fails in the tool. */
  readonly failsInTool?: number;
}

/** One coach and a scripted model whose faults cost a request, used only through the public API. */
export function createLessonWorld(seed: number, tool: string) {
  const random = seeded(seed);
  const tools = [{ name: tool, inputSchema: editSchema }];
  let time = Date.UTC(2030, 0, 1);
  let conversation = 0;
  const coach = createCoach({ store: memoryStore(), host: "simulation", now: () => time });

  /** Resolves to whether the conversation was shown a lesson. */
  async function converse(untaught: Conduct, taught: Conduct): Promise<boolean> {
    const chat = await coach.conversation({ model: "scripted", tools, id: `${seed}/${conversation++}` });
    const isTaught = chat.prompt(BASE_PROMPT).system !== BASE_PROMPT;
    const { bounces, failsInTool = 0 } = isTaught ? taught : untaught;
    for (let call = 0; call < CALLS_PER_CONVERSATION; call++) {
      const draw = random();
      const execute = chat.wrap(() => (draw < bounces + failsInTool ? "Error: it failed." : "Done."));
      await execute(tool, draw < bounces ? FAULTY : VALID, { turn: call });
    }
    time += DAY_MS / CONVERSATIONS_PER_DAY;
    return isTaught;
  }

  return {
    /** Runs up to and including the first conversation that is shown a lesson. */
    async graduate(untaught: Conduct, taught: Conduct): Promise<void> {
      while (!(await converse(untaught, taught)));
    },
    async run(conversations: number, untaught: Conduct, taught: Conduct): Promise<void> {
      for (let count = 0; count < conversations; count++) await converse(untaught, taught);
    },
    lesson: async () => (await coach.health()).models[0]?.lessons.find((lesson) => lesson.tool === tool),
    close: () => coach.close(),
  };
}
