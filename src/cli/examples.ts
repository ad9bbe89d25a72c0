import { parseUpstream } from "../adapters/gateway/upstream.js";
import { internalsOf } from "../coach/create-coach.js";
import { makeExamples } from "../examples/index.js";
import { openJournal } from "../examples/journal.js";
import { type LearnerSetup, sectionWith } from "../examples/learner.js";
import { reportLines } from "../examples/report.js";
import type { Tool } from "../repair/types.js";
import { readToolFile } from "../replay/tools.js";
import type { Upstream } from "../wire/client.js";
import { printJson, terminalOf } from "./report/print.js";
import type { CoachFlags } from "./shared/flags.js";
import { configuredOptions, openCoach } from "./shared/open-coach.js";

export interface ExamplesFlags extends CoachFlags {
  readonly upstream: string;
  readonly model: string;
  readonly writerUpstream?: string;
  readonly writerModel?: string;
  readonly tools?: string;
  readonly requests: number;
  readonly journal: string;
  readonly timeout: number;
}

async function readTools(file: string | undefined, argv: readonly string[]): Promise<readonly Tool[]> {
  if ((file === undefined) === (argv.length === 0)) {
    throw new Error("Give the tools in one way: --tools FILE, or an MCP server's command after --.");
  }
  if (file !== undefined) return (await readToolFile(file)).all;
  return (await import("../examples/mcp-tools.js")).listMcpTools(argv);
}

async function learnerOf(flags: ExamplesFlags): Promise<LearnerSetup> {
  const { model, timeout: timeoutSeconds } = flags;
  const url = parseUpstream(flags.upstream);
  const coach = await openCoach(flags);
  const probe = await internalsOf(coach)
    .getProbe({ model, endpoint: url.origin })
    .finally(() => coach.close());
  const upstream = { url, model, apiKey: process.env.TOOLCOACH_API_KEY?.trim(), timeoutSeconds };
  return { upstream, options: await configuredOptions(flags), probe };
}

function writerOf({ writerUpstream, writerModel }: ExamplesFlags, learner: Upstream): Upstream {
  if (writerUpstream === undefined && writerModel === undefined) return learner;
  const url = writerUpstream === undefined ? learner.url : parseUpstream(writerUpstream, "--writer-upstream");
  // The learner's key never goes to another server.
  const sharedKey = url.origin === learner.url.origin ? learner.apiKey : undefined;
  const apiKey = process.env.TOOLCOACH_WRITER_API_KEY?.trim() || sharedKey;
  return { ...learner, url, model: writerModel ?? learner.model, apiKey, role: "writer" };
}

/** Standard output gets only the section of the config file. */
export async function runExamples(argv: readonly string[], flags: ExamplesFlags): Promise<void> {
  const learner = await learnerOf(flags);
  const writer = writerOf(flags, learner.upstream);
  const tools = await readTools(flags.tools, argv);
  const journal = openJournal(flags.journal);
  console.error(
    journal.size > 0
      ? `Resuming with the answers in ${flags.journal}. Delete it to start afresh.`
      : `Answers are kept in ${flags.journal}. If the run stops, the same command resumes it.`,
  );
  const leastTests = flags.requests;
  const result = await makeExamples({ tools, writer, learner, leastTests, journal, onProgress: console.error });
  console.error(reportLines(terminalOf(process.stderr), result).join("\n"));
  if (result.verdict === "helped") printJson({ models: sectionWith(learner, result.examples) });
}
