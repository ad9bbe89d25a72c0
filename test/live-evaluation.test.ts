import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { filesystem } from "../bench/live/jobs/filesystem.js";
import { TOOLSETS } from "../bench/live/jobs/index.js";

const folder = mkdtempSync(join(tmpdir(), "toolcoach-live-test-"));
const ANSWERS = "Paris, seven, Portable Document Format.";

const withEdits = (call, edits) =>
  call.name === "edit_file" ? { ...call, arguments: { ...call.arguments, edits } } : call;

/** Each gives the call that a model writes in place of the right one, having seen `before` ahead of the job. */
const habits = {
  wrongValue: (call) => withEdits(call, [{ oldText: call.arguments.edits?.[0].oldText, newText: "other" }]),
  unwrapped: (call) => withEdits(call, call.arguments.edits?.[0]),
  needsExample: (call, before) => (before.includes("newText") ? call : withEdits(call, undefined)),
};

function replyTo({ model, messages, tools }) {
  const job = filesystem.jobs.find(({ prompt }) => messages.some(({ content }) => content?.endsWith(prompt)));
  if (!messages.at(-1).content.endsWith(job.prompt) || job.steps.length === 0) return { content: ANSWERS };
  const before = JSON.stringify(messages.slice(1, -1));
  const calls = job.steps.map(([, call]) => habits[model](call, before));
  if (!tools) return { content: `<tool_call>${JSON.stringify(calls)}</tool_call>` };
  const tool_calls = calls.map((call, index) => ({
    id: `call_${requests}_${index}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  return { content: null, tool_calls };
}

let requests = 0;
const server = createServer(async (request, response) => {
  requests++;
  const body = await json(request);
  if (!habits[body.model]) return response.writeHead(404).end("No such model");
  const choices = [{ index: 0, message: { role: "assistant", ...replyTo(body) }, finish_reason: "stop" }];
  response.end(JSON.stringify({ choices, usage: { prompt_tokens: 90, completion_tokens: 10 } }));
});

beforeAll(() => once(server.listen(0, "127.0.0.1"), "listening"));
afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true });
});

async function evaluate(model, ...flags) {
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const args = [
    "bench/live/main.ts",
    `--url=${url}`,
    `--model=${model}`,
    `--out=${folder}`,
    "--seeds=1",
    "--learning-seeds=1",
    ...flags,
  ];
  return (await promisify(execFile)(process.execPath, ["--import=tsx", ...args, "--toolsets=filesystem"])).stdout;
}

/** The first figure in each cell of a section's row. */
function row(report, section, label) {
  const lines = report.split(`### ${section} (`)[1].split("\n");
  const line = lines.find((line) => line.startsWith(`| ${label} |`));
  return [...line.matchAll(/\| ([\d./]+|no data)/g)].map(([, figure]) => figure);
}

test.each(["native", "tags"])("credits lessons with what only an example cures, in %s mode", async (mode) => {
  const report = await evaluate("needsExample", `--mode=${mode}`);
  expect(row(report, "Jobs", "Jobs finished")).toEqual(["0/10", "0/10", "10/10"]);
  expect(row(report, "Jobs", "Calls that could not run, a job")).toEqual(["1.30", expect.any(String), "0.00"]);
  expect(row(report, "Jobs", "Tokens a finished job")).toEqual(["no data", "no data", "200"]);
  expect(row(report, "Untaught jobs", "Jobs finished")).toEqual(["4/4", "4/4", "4/4"]);
  expect(row(report, "Questions", "Answered, with nothing changed")).toEqual(["3/3", "3/3", "3/3"]);
  expect(readFileSync(join(folder, "report.md"), "utf8")).toBe(report);
});

test("credits repair with a repaired fault, and resumes without asking the model again", async () => {
  const report = await evaluate("unwrapped", "--arms", "direct", "repair");
  expect(row(report, "Jobs", "Jobs finished")).toEqual(["0/10", "10/10"]);
  expect(row(report, "Jobs", "Requests a finished job")).toEqual(["no data", "2.0"]);

  const asked = requests;
  expect(await evaluate("unwrapped", "--arms", "direct", "repair")).toBe(report);
  expect(requests).toBe(asked);
});

test("counts a valid call with a wrong value as a wrong call that ran", async () => {
  const report = await evaluate("wrongValue", "--arms=direct");
  expect(row(report, "Jobs", "Steps done right")).toEqual(["10/23"]);
  expect(row(report, "Jobs", "Wrong calls that ran, a job")).toEqual(["1.30"]);
  expect(row(report, "Jobs", "Calls that could not run, a job")).toEqual(["0.00"]);
});

test("stops with the server's words when it refuses the model, and blames no arm", async () => {
  await expect(evaluate("unknown", "--arms=direct")).rejects.toThrow("answered 404: No such model");
});

test("keeps the jobs apart: none is both learnt from and measured, and no untaught job needs a learning job's tool", () => {
  const toolsOf = (jobs, kind) =>
    jobs.filter((job) => job.kind === kind).flatMap(({ steps }) => steps.map(([, call]) => call.name));
  for (const { jobs } of TOOLSETS) {
    expect(toolsOf(jobs, "untaught").filter((tool) => toolsOf(jobs, "learning").includes(tool))).toEqual([]);
  }
  const prompts = TOOLSETS.flatMap(({ jobs }) => jobs.map(({ prompt }) => prompt));
  expect(new Set(prompts).size).toBe(prompts.length);
});
